use super::check;

#[test]
fn companions_traits_imports_and_java_classes() {
    check(
        r#"
        //- Db.java
        package data;
        public class Db { public void save() {} }
        //- Cart.scala
        package shop
        import data.{Db => Store}
        trait Priced { def price(): Int }
        class Cart(store: Store) extends Priced {
          def price(): Int = { store.save(); 1 }
        }
        object Cart {
          def empty(): Cart = new Cart(new Store())
        }
        //- CartSpec.scala
        package shop
        class CartSpec extends AnyFunSuite {
          test("prices") { Cart.empty().price() }
        }
        "#,
        "Cart.scala#Cart~e3453e references Db.java#Db
         Cart.scala#Cart~e3453e implements Cart.scala#Priced
         Cart.scala#Cart.price calls Db.java#Db.save
         Cart.scala#Cart.price references Cart.scala#Cart.store
         Cart.scala#Cart.price overrides Cart.scala#Priced.price
         Cart.scala#Cart.empty calls Cart.scala#Cart~e3453e
         Cart.scala#Cart.empty calls Db.java#Db
         Cart.scala#Cart.empty references Cart.scala#Cart~e3453e
         CartSpec.scala#CartSpec.prices calls Cart.scala#Cart.price
         CartSpec.scala#CartSpec.prices calls Cart.scala#Cart.empty
         CartSpec.scala#CartSpec.prices references Cart.scala#Cart~e3453e",
    );
}
