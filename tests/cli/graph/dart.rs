use super::check;

#[test]
fn imports_constructors_mixins_and_tests() {
    check(
        "
        //- pubspec.yaml
        name: shop
        //- lib/cart.dart
        mixin Audited { void audit() {} }
        class Cart with Audited {
          int total = 0;
          Cart();
          Cart.empty();
          void add(int price) { total += price; audit(); }
        }
        //- lib/other.dart
        void open() {}
        //- lib/till.dart
        import 'cart.dart';
        Future<Cart> open() async => Cart.empty();
        //- test/cart_test.dart
        import 'package:shop/till.dart' as till;
        void main() {
          test('adds', () async { final cart = await till.open(); cart..add(1); });
        }
        ",
        "lib/cart.dart#Cart implements lib/cart.dart#Audited
         lib/cart.dart#Cart.add calls lib/cart.dart#Audited.audit
         lib/cart.dart#Cart.add references lib/cart.dart#Cart.total
         lib/till.dart#open calls lib/cart.dart#Cart.empty
         lib/till.dart#open references lib/cart.dart#Cart
         test/cart_test.dart#main.adds calls lib/cart.dart#Cart.add
         test/cart_test.dart#main.adds calls lib/till.dart#open",
    );
}
