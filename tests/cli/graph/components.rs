use super::{check, outline};

#[test]
fn only_script_blocks_are_code_and_they_keep_their_lines() {
    let repo = check(
        r#"
        //- package.json
        {}
        //- src/lib/pay.ts
        export function pay() {}
        //- src/Cart.vue
        <template><p>é pay() <!-- <script>function fake() {}</script> --></p></template>
        <script setup lang="ts" generic="T extends Array<string>">
        import { pay } from "@/lib/pay"
        function checkout(): void { pay() }
        </script>
        //- src/Old.vue
        <script>
        import { pay } from "./lib/pay"
        export default { methods: { submit() { pay() } } }
        </script>
        //- src/routes/+page.svelte
        <script>
          import { pay } from "$lib/pay";
          const buy = () => pay();
        </script>
        <button on:click={buy}>Buy</button>
        "#,
        "src/Cart.vue#checkout calls src/lib/pay.ts#pay
         src/Old.vue#default.methods.submit calls src/lib/pay.ts#pay
         src/routes/+page.svelte#buy calls src/lib/pay.ts#pay
         src/routes/+page.svelte references src/routes/+page.svelte#buy",
    );
    assert_eq!(outline(&repo, "src/Cart.vue", "name start_line"), ["checkout 4"]);
}
