use super::{check, check_uses, tests_of};

#[test]
fn properties_companions_extensions_and_java_classes() {
    let repo = check(
        "
        //- Db.java
        package shop;
        public class Db { public void save() {} }
        //- Shop.kt
        package shop
        class Shop(private val db: Db) {
            fun close() = db.let { it.save() }
            companion object {
                fun open() = Shop(Db())
            }
        }
        fun Shop.reopen() {
            close()
        }
        //- ShopTest.kt
        package checks
        import shop.Shop
        import shop.reopen
        class ShopTest {
            @Test
            fun `reopens`() {
                Shop.open().reopen()
            }
        }
        ",
        "Shop.kt#Shop references Db.java#Db
         Shop.kt#Shop.close calls Db.java#Db.save
         Shop.kt#Shop.open calls Shop.kt#Shop
         Shop.kt#Shop.open calls Db.java#Db
         Shop.kt#Shop.reopen calls Shop.kt#Shop.close
         ShopTest.kt#ShopTest.reopens references Shop.kt#Shop
         ShopTest.kt#ShopTest.reopens calls Shop.kt#Shop.open
         ShopTest.kt#ShopTest.reopens calls Shop.kt#Shop.reopen
         Shop.kt#Shop.close references Shop.kt#Shop.db",
    );
    assert_eq!(tests_of(&repo, "Db.save"), ["ShopTest.kt#ShopTest.reopens"]);
}

#[test]
fn an_override_keeps_the_defaults_and_expect_is_the_static_target() {
    check(
        "
        //- common/a.kt
        expect fun now(): Long
        abstract class Disk {
            abstract fun wipe(hard: Boolean = false)
        }
        class Floppy : Disk() {
            override fun wipe(hard: Boolean) {}
        }
        fun clean(disk: Disk) {
            disk.wipe()
            now()
        }
        //- jvm/a.kt
        actual fun now(): Long = 0
        ",
        "common/a.kt#Floppy inherits common/a.kt#Disk
         common/a.kt#Floppy calls common/a.kt#Disk
         common/a.kt#Floppy.wipe overrides common/a.kt#Disk.wipe
         common/a.kt#clean references common/a.kt#Disk
         common/a.kt#clean calls common/a.kt#Disk.wipe
         common/a.kt#clean calls common/a.kt#Floppy.wipe ?
         common/a.kt#clean calls common/a.kt#now
         common/a.kt#clean calls jvm/a.kt#now ?",
    );
}

#[test]
fn a_block_that_is_run_on_an_object_names_its_members() {
    check(
        "
        //- a.kt
        class Cup {
            fun rinse() {}
            fun dry() {}
            fun fill() {}
        }
        fun cup(build: Cup.() -> Unit) {}
        fun one() = Cup().apply { rinse() }
        fun two(cup: Cup) = with(cup) { dry() }
        fun three() = cup { fill() }
        ",
        "a.kt#cup references a.kt#Cup
         a.kt#one calls a.kt#Cup
         a.kt#one calls a.kt#Cup.rinse
         a.kt#two calls a.kt#Cup.dry
         a.kt#two references a.kt#Cup
         a.kt#three calls a.kt#Cup.fill
         a.kt#three calls a.kt#cup",
    );
}

#[test]
fn overloads_and_extensions_are_chosen_by_type() {
    check(
        "
        //- a.kt
        class Leaf
        class Stone
        fun Leaf.weigh() {}
        fun Stone.weigh() {}
        fun pack(leaf: Leaf) {
            leaf.weigh()
        }
        fun pack(stone: Stone) {}
        fun main() {
            pack(Stone())
        }
        ",
        "a.kt#pack~2c34eb references a.kt#Leaf
         a.kt#pack~2c34eb calls a.kt#Leaf.weigh
         a.kt#pack~4188e0 references a.kt#Stone
         a.kt#main calls a.kt#Stone
         a.kt#main calls a.kt#pack~4188e0",
    );
}

#[test]
fn properties_and_constants_have_readers_and_writers_also_in_java() {
    check_uses(
        "
        //- a.kt
        enum class Shade { RED, BLUE }
        data class Lamp(var watts: Int)
        fun dim(lamp: Lamp) {
            lamp.watts = 5
        }
        fun make() = Lamp(watts = 60)
        fun paint() = Shade.BLUE
        //- Meter.java
        class Meter { int read(Lamp lamp) { return lamp.getWatts(); } }
        ",
        &["Lamp.watts", "Shade.BLUE"],
        "Meter.java#Meter.read read a.kt#Lamp.watts
         a.kt#dim write a.kt#Lamp.watts
         a.kt#make write a.kt#Lamp.watts
         a.kt#paint read a.kt#Shade.BLUE",
    );
}

#[test]
fn what_the_grammar_misreads_loses_no_class() {
    check(
        "
        //- a.kt
        class Door { fun open() = 1 }
        class Flags {
            var set = 0
            fun raise(bit: Int) {
                set = set or bit
            }
            operator fun invoke() {}
        }
        fun main(flags: Flags) {
            flags.raise(Door().open())
            flags()
        }
        ",
        "a.kt#Flags.raise references a.kt#Flags.set
         a.kt#main references a.kt#Flags
         a.kt#main calls a.kt#Door
         a.kt#main calls a.kt#Door.open
         a.kt#main calls a.kt#Flags.raise
         a.kt#main calls a.kt#Flags.invoke",
    );
}

#[test]
fn specs_are_tests_and_strings_use_names() {
    check(
        r#"
        //- src/main/a.kt
        const val UNIT = "kg"
        fun label(weight: Int) = "$weight $UNIT"
        //- src/test/LabelTest.kt
        import io.kotest.core.spec.style.FunSpec
        class LabelTest : FunSpec({
            test("labels") { label(2) }
        })
        "#,
        "src/main/a.kt#label references src/main/a.kt#UNIT
         src/test/LabelTest.kt#LabelTest.labels calls src/main/a.kt#label",
    );
}
