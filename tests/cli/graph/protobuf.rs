use super::check;

#[test]
fn messages_are_found_through_packages() {
    check(
        r#"
        //- proto/money/money.proto
        syntax = "proto3";
        package money;
        message Amount { int64 cents = 1; }
        //- proto/shop/cart.proto
        syntax = "proto3";
        package shop;
        import "money/money.proto";
        message Cart {
          enum State { OPEN = 0; }
          State state = 1;
          money.Amount total = 2;
        }
        service Till { rpc Pay(Cart) returns (.money.Amount); }
        "#,
        "proto/shop/cart.proto#Cart references proto/shop/cart.proto#Cart.State
         proto/shop/cart.proto#Cart references proto/money/money.proto#Amount
         proto/shop/cart.proto#Till.Pay references proto/money/money.proto#Amount
         proto/shop/cart.proto#Till.Pay references proto/shop/cart.proto#Cart",
    );
}
