use super::check;

#[test]
fn modules_metatables_globals_and_specs() {
    check(
        r#"
        //- shop/cart.lua
        local Cart = {}
        local function check() end
        function Cart.new() return setmetatable({}, { __index = Cart }) end
        function Cart:add() check(); self:audit() end
        function Cart:audit() log() end
        return Cart
        //- log.lua
        function log() end
        //- spec/cart_spec.lua
        local Cart = require("shop.cart")
        it("adds", function() Cart.new():add() end)
        "#,
        "shop/cart.lua#Cart.new references shop/cart.lua#Cart
         shop/cart.lua#Cart.add calls shop/cart.lua#check
         shop/cart.lua#Cart.add calls shop/cart.lua#Cart.audit
         shop/cart.lua#Cart.audit calls log.lua#log
         spec/cart_spec.lua#adds calls shop/cart.lua#Cart.new
         spec/cart_spec.lua#adds calls shop/cart.lua#Cart.add",
    );
}
