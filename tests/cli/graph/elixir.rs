use super::check;

#[test]
fn aliases_imports_pipes_structs_and_tests() {
    check(
        r#"
        //- lib/cart.ex
        defmodule Shop.Cart do
          defstruct [:total]
          @limit 5
          def add(cart, 0), do: cart
          def add(cart, price), do: check(price)
          defp check(price), do: price < @limit
        end
        //- lib/money.ex
        defmodule Shop.Money do
          def format(cart), do: cart
        end
        //- test/cart_test.exs
        defmodule Shop.CartTest do
          alias Shop.Cart
          import Shop.Money
          test "adds" do
            %Cart{total: 0} |> Cart.add(1) |> format
          end
        end
        "#,
        "lib/cart.ex#Shop.Cart.add calls lib/cart.ex#Shop.Cart.check
         lib/cart.ex#Shop.Cart.check references lib/cart.ex#Shop.Cart.limit
         test/cart_test.exs#Shop.CartTest.adds calls lib/cart.ex#Shop.Cart.add
         test/cart_test.exs#Shop.CartTest.adds calls lib/money.ex#Shop.Money.format
         test/cart_test.exs#Shop.CartTest.adds references lib/cart.ex#Shop.Cart
         test/cart_test.exs#Shop.CartTest.adds references lib/cart.ex#Shop.Cart.total",
    );
}
