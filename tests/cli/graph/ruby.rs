use super::{check, tests_of};

#[test]
fn constants_mixins_instance_variables_and_specs() {
    let repo = check(
        r#"
        //- lib/shop/db.rb
        module Shop
          module Audited
            def flush; end
          end
          class Db < Outside::Base
            include Audited
            def self.open = new
            def store(row)
              flush
            end
          end
        end
        //- lib/shop/till.rb
        class Shop::Till
          def initialize
            @db = Shop::Db.new
          end
          def close(flush)
            @db.store(flush)
          end
        end
        //- spec/till_spec.rb
        RSpec.describe Shop::Till do
          let(:till) { described_class.new }
          it "closes" do
            till.close(1)
          end
        end
        "#,
        "lib/shop/db.rb#Shop.Db inherits lib/shop/db.rb#Shop.Audited
         lib/shop/db.rb#Shop.Db.open calls lib/shop/db.rb#Shop.Db
         lib/shop/db.rb#Shop.Db.store calls lib/shop/db.rb#Shop.Audited.flush
         lib/shop/till.rb#Till.initialize references lib/shop/db.rb#Shop
         lib/shop/till.rb#Till.initialize calls lib/shop/db.rb#Shop.Db
         lib/shop/till.rb#Till.close calls lib/shop/db.rb#Shop.Db.store
         spec/till_spec.rb#Shop::Till references lib/shop/db.rb#Shop
         spec/till_spec.rb#Shop::Till references lib/shop/till.rb#Till
         spec/till_spec.rb#Shop::Till.closes calls lib/shop/till.rb#Till.close
         lib/shop/till.rb#Till.close references lib/shop/till.rb#Till.db
         lib/shop/till.rb#Till.initialize references lib/shop/till.rb#Till.db",
    );
    assert_eq!(tests_of(&repo, "Audited.flush"), ["spec/till_spec.rb#Shop::Till.closes"]);
}

#[test]
fn associations_callbacks_and_super() {
    check(
        "
        //- user.rb
        class User
          def notify; end
        end
        class Admin < User
          def notify
            super
          end
        end
        //- story.rb
        class Story < Record
          belongs_to :user
          after_save :announce
          def announce
            user.notify
          end
        end
        ",
        "user.rb#Admin inherits user.rb#User
         user.rb#Admin.notify overrides user.rb#User.notify
         user.rb#Admin.notify calls user.rb#User.notify
         story.rb#Story references story.rb#Story.announce
         story.rb#Story.announce calls story.rb#Story.user
         story.rb#Story.announce calls user.rb#User.notify
         story.rb#Story.announce calls user.rb#Admin.notify ?",
    );
}

#[test]
fn a_setter_and_a_bang_method_are_not_their_namesakes() {
    let repo = check(
        "
        //- box.rb
        class Box
          def size; end
          def size=(value); end
          def save; end
          def save!; end
          def aligned
            self.size  = 1
          end
          def tight
            self.size=1
          end
          def compared
            self.size == 1
          end
        end
        ",
        "box.rb#Box.aligned calls box.rb#Box.size=
         box.rb#Box.tight calls box.rb#Box.size=
         box.rb#Box.compared calls box.rb#Box.size",
    );
    assert_eq!(repo.json(&["symbols", "get", "Box.save!"])["symbol"]["id"], "box.rb#Box.save!");
    repo.run(&["symbols", "get", "Box.size!"]).fails(1, "no symbol or file is named");
}

#[test]
fn prepended_and_extended_modules_come_in_their_order() {
    check(
        "
        //- a.rb
        module Loud
          def speak; end
        end
        module Finder
          def find_one; end
        end
        class Dog
          prepend Loud
          extend Finder
          def speak; end
        end
        class WalkJob
          def perform(dog); end
        end
        def main
          Dog.new.speak
          Dog.find_one
          WalkJob.perform_later(1)
        end
        ",
        "a.rb#Dog inherits a.rb#Loud
         a.rb#Dog inherits a.rb#Finder
         a.rb#main calls a.rb#Loud.speak
         a.rb#main calls a.rb#Dog
         a.rb#main calls a.rb#Finder.find_one
         a.rb#main references a.rb#Dog
         a.rb#main calls a.rb#WalkJob.perform
         a.rb#main references a.rb#WalkJob",
    );
}
