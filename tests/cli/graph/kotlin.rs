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
         common/a.kt#Floppy.wipe overrides common/a.kt#Disk.wipe
         common/a.kt#clean references common/a.kt#Disk
         common/a.kt#clean calls common/a.kt#Disk.wipe
         common/a.kt#clean calls common/a.kt#Floppy.wipe ?
         common/a.kt#clean calls common/a.kt#now
         common/a.kt#clean calls jvm/a.kt#now ?",
    );
}
