//! What a call on a value of unknown type is taken for.

use super::check;

#[test]
fn a_common_name_on_an_unknown_value_needs_evidence() {
    check(
        "
        //- cart.py
        class Cart:
            def add(self, item): pass
            def recalculate(self): pass
        //- other.py
        def collect(seen):
            seen.add(1)
        def buy(cart):
            cart.add(1)
        def refresh(thing):
            thing.recalculate()
        ",
        "other.py#buy calls cart.py#Cart.add ?
         other.py#refresh calls cart.py#Cart.recalculate ?",
    );
}

#[test]
fn the_name_of_a_receiver_chooses_among_namesakes() {
    check(
        "
        //- types.js
        export class Invoice { archive() {} }
        export class Letter { archive() {} }
        //- other.js
        export function close(invoice) { invoice.archive(); }
        export function tidy(thing) { thing.archive(); }
        ",
        "other.js#close calls types.js#Invoice.archive ?
         other.js#tidy calls types.js#Invoice.archive ?
         other.js#tidy calls types.js#Letter.archive ?",
    );
}

#[test]
fn a_common_method_of_a_field_needs_a_name_like_the_type() {
    check(
        r#"
        //- shop.py
        class Cart:
            def add(self, item): pass
        def tag(order): order.labels.add("new")
        def buy(user): user.cart.add("tea")
        "#,
        "shop.py#buy calls shop.py#Cart.add ?",
    );
}
