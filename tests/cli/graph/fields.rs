//! Fields and enum constants, with their readers and writers.

use super::check_uses;
use crate::support::{Repo, column};

#[test]
fn a_field_is_listed_with_its_type_and_makes_no_other_name_ambiguous() {
    let repo = Repo::with("//- a.py\nclass Tank:\n    level = 0\n    size = 1\ndef level(): pass\n");
    assert_eq!(
        column(&repo.json(&["symbols", "get", "Tank"])["members"], "kind id"),
        ["field a.py#Tank.level", "field a.py#Tank.size"]
    );
    let id = |name| repo.json(&["symbols", "get", name])["symbol"]["id"].clone();
    assert_eq!([id("level"), id("size")], ["a.py#level", "a.py#Tank.size"]);
}

#[test]
fn python_attributes_dataclasses_and_models() {
    check_uses(
        "
        //- a.py
        class Tank:
            def __init__(self):
                self.litres = 0
            def fill(self):
                self.litres += 1
        @dataclass
        class Point:
            x: int
        class Order(models.Model):
            total = models.IntegerField()
        def gauge(tank: Tank):
            return tank.litres
        def origin():
            return Point(x=0)
        def large():
            return Order.objects.filter(total__gt=5)
        def clear():
            for order in Order.objects.all():
                order.total = 0
        ",
        &["Tank.litres", "Point.x", "Order.total"],
        "a.py#Tank.__init__ write a.py#Tank.litres
         a.py#Tank.fill read a.py#Tank.litres
         a.py#Tank.fill write a.py#Tank.litres
         a.py#gauge read a.py#Tank.litres
         a.py#origin write a.py#Point.x
         a.py#large read a.py#Order.total
         a.py#clear write a.py#Order.total",
    );
}

#[test]
fn typescript_fields_interfaces_and_enums() {
    check_uses(
        "
        //- a.ts
        enum Shade { Red, Blue }
        interface Point { x: number }
        class Tank {
          constructor(public litres: number) {}
          drain() { this.litres = 0; }
        }
        function gauge({ litres }: Tank) { return Shade.Blue; }
        function origin(): Point { return { x: 0 }; }
        function left(point: Point) { return point.x; }
        ",
        &["Tank.litres", "Point.x", "Shade.Blue"],
        "a.ts#Tank.drain write a.ts#Tank.litres
         a.ts#gauge read a.ts#Tank.litres
         a.ts#origin write a.ts#Point.x
         a.ts#left read a.ts#Point.x
         a.ts#gauge read a.ts#Shade.Blue",
    );
}

#[test]
fn go_literals_and_embedded_fields() {
    check_uses(
        "
        //- a.go
        package a
        type Tank struct{ Litres int }
        type Car struct{ Tank }
        func Make() []Tank { return []Tank{{Litres: 5}} }
        func Gauge(car Car) int { return car.Litres }
        func Fill(tank *Tank) { tank.Litres++ }
        ",
        &["Tank.Litres"],
        "a.go#Make write a.go#Tank.Litres
         a.go#Gauge read a.go#Tank.Litres
         a.go#Fill read a.go#Tank.Litres
         a.go#Fill write a.go#Tank.Litres",
    );
}

#[test]
fn rust_literals_patterns_and_variants() {
    check_uses(
        "
        //- src/lib.rs
        enum Shade { Red, Blue }
        struct Tank { litres: u32 }
        impl Tank {
            fn new(litres: u32) -> Self { Self { litres } }
            fn drain(&mut self) { self.litres = 0; }
        }
        fn gauge(tank: Tank) -> Shade { let Tank { litres } = tank; Shade::Blue }
        ",
        &["Tank.litres", "Shade.Blue"],
        "src/lib.rs#Tank.new write src/lib.rs#Tank.litres
         src/lib.rs#Tank.drain write src/lib.rs#Tank.litres
         src/lib.rs#gauge read src/lib.rs#Tank.litres
         src/lib.rs#gauge read src/lib.rs#Shade.Blue",
    );
}

#[test]
fn ruby_instance_variables() {
    check_uses(
        "
        //- a.rb
        class Tank
          def initialize
            @litres = 0
          end
          def empty?
            @litres.zero?
          end
        end
        ",
        &["Tank.litres"],
        "a.rb#Tank.initialize write a.rb#Tank.litres
         a.rb#Tank.empty? read a.rb#Tank.litres",
    );
}

#[test]
fn a_use_on_an_unknown_value_needs_a_telling_name() {
    check_uses(
        "
        //- tank.py
        class Tank:
            size = 0
            fuel_level = 0
        //- other.py
        def show(thing):
            return thing.size, thing.fuel_level
        ",
        &["Tank.size", "Tank.fuel_level"],
        "other.py#show read tank.py#Tank.fuel_level ?",
    );
}
