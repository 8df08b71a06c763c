//! The command that each runner gets. `benches/runners` runs such commands on real repositories.

use crate::support::{Outcome, Repo, column};

/// The commands for the tests of `pay`, each after its folder.
#[track_caller]
fn check(files: &str, expected: &[&str]) {
    assert_eq!(
        column(&Repo::with(files).json(&["tests", "for-symbol", "pay"])["commands"], "directory run"),
        expected
    );
}

#[test]
fn pytest_runs_a_mixins_test_in_the_classes_that_inherit_it() {
    check(
        "//- api/pyproject.toml
        [tool.pytest.ini_options]
        //- api/bank.py
        def pay(): ...
        //- api/tests/test_pay.py
        from bank import pay
        def test_one(): pay()
        class Shared:
            def test_two(self): pay()
        class TestCard(Shared): ...",
        &["api python -m pytest tests/test_pay.py::test_one tests/test_pay.py::TestCard::test_two"],
    );
}

#[test]
fn django_has_its_own_runner_unless_pytest_is_set_up() {
    let files = "//- site/manage.py\n//- site/bank/core.py\ndef pay(): ...\n//- site/bank/tests/test_pay.py
from django.test import TestCase\nfrom bank.core import pay\nclass Pays(TestCase):\n    def test_one(self): pay()\n";
    check(files, &["site python manage.py test bank.tests.test_pay.Pays.test_one"]);
    check(
        &format!("{files}//- pytest.ini\n"),
        &[". python -m pytest site/bank/tests/test_pay.py::Pays::test_one"],
    );
}

#[test]
fn a_class_that_is_only_named_like_a_test_is_a_mixin_to_django_and_a_test_to_pytest() {
    let files = "//- manage.py\n//- bank/core.py\ndef pay(): ...\n//- bank/tests/test_pay.py
from django.test import TestCase\nfrom bank.core import pay
class TestShared:\n    def test_one(self): pay()\nclass Cards(TestShared, TestCase): ...\n";
    check(files, &[". python manage.py test bank.tests.test_pay.Cards.test_one"]);
    check(
        &format!("{files}//- pytest.ini\n"),
        &[". python -m pytest bank/tests/test_pay.py::TestShared::test_one"],
    );
}

#[test]
fn go_test() {
    check(
        "//- svc/go.mod
        module example.com/svc
        //- svc/bank/pay.go
        package bank
        func pay() {}
        //- svc/bank/a_test.go
        package bank
        func TestOne(t *testing.T) { pay() }
        func TestTwo(t *testing.T) { pay() }
        func BenchmarkThree(b *testing.B) { pay() }
        //- svc/bank/b_test.go
        //go:build slow
        package bank
        type Cards struct{ suite.Suite }
        func (c *Cards) TestFour() { pay() }
        func TestCards(t *testing.T) { suite.Run(t, &Cards{}) }",
        &[
            "svc go test ./bank -run '^(TestOne|TestTwo)$'",
            "svc go test ./bank -run '^$' -bench '^(BenchmarkThree)$'",
            "svc go test -tags slow ./bank -run '^TestCards$' -testify.m '^(TestFour)$'",
        ],
    );
}

#[test]
fn cargo_test() {
    check(
        r#"
        //- bank/Cargo.toml
        [package]
        name = "bank"
        [[test]]
        name = "all"
        path = "tests/suite/start.rs"
        required-features = ["net"]
        //- bank/src/lib.rs
        pub mod cards;
        //- bank/src/cards/mod.rs
        pub fn pay() {}
        #[cfg(test)]
        mod tests {
            #[test]
            fn one() { super::pay() }
            #[rstest]
            fn two() { super::pay() }
        }
        //- bank/tests/plain.rs
        #[test]
        fn three() { bank::cards::pay() }
        //- bank/tests/suite/start.rs
        mod deep;
        //- bank/tests/suite/deep.rs
        #[test]
        fn four() { bank::cards::pay() }"#,
        &[
            "bank cargo test --lib -- --exact cards::tests::one",
            "bank cargo test --lib -- cards::tests::two",
            "bank cargo test --test plain -- --exact three",
            "bank cargo test --test all --features net -- --exact deep::four",
        ],
    );
}

#[test]
fn jest_and_vitest() {
    let files = r#"
        //- pay.ts
        export function pay() {}
        //- a/package.json
        {"scripts": {"test": "jest --config jest.json"}}
        //- a/pay.test.ts
        import { pay } from '../pay';
        describe('Cards (EU)', () => {
          it.each([1])('take %d euros', () => pay());
        });
        //- b/vitest.config.ts
        //- b/pay.test.ts
        import { pay } from '../pay';
        describe('Cards', () => { it('don\'t fail', () => pay()); });
        //- b/browser.spec.ts
        import { test } from '@playwright/test';
        import { pay } from '../pay';
        test('clicks', () => pay());"#;
    check(
        files,
        &[
            r"a npx jest --runTestsByPath '--config=jest.json' pay.test.ts -t '(^| )(Cards \(EU\) take .* euros$)'",
            r"b npx vitest run pay.test.ts -t '(^| )(Cards (> )?don'\''t fail$)'",
        ],
    );
    assert!(
        Repo::with(files)
            .ctx(&["tests", "for-symbol", "pay"])
            .contains("except 1 test with an unknown runner")
    );
}

#[test]
fn maven_and_gradle() {
    let code = "//- core/src/main/java/shop/Bank.java\npackage shop;\npublic class Bank { public static void pay() {} }
//- core/src/test/java/shop/BankTest.java\npackage shop;\nclass BankTest {\n  @Test void one() { Bank.pay(); }
  @Nested class Cards {\n    @Test void two() { Bank.pay(); }\n  }\n}\n";
    let maven = "//- mvnw\n//- pom.xml\n<project><modules><module>core</module></modules></project>
//- core/pom.xml\n<project><artifactId>core</artifactId></project>";
    check(
        &format!("{code}{maven}"),
        &[
            ". ./mvnw test -pl core -am '-Dsurefire.failIfNoSpecifiedTests=false' '-DfailIfNoTests=false' '-Dtest=shop.BankTest#one,shop.BankTest$Cards#two'",
        ],
    );
    check(
        &format!(
            "{}//- core/pom.xml\n<project><artifactId>core</artifactId></project>",
            code.replace("class BankTest", "@RunWith(Parameterized.class)\nclass BankTest")
        ),
        &["core mvn test '-Dtest=shop.BankTest#one[*],shop.BankTest$Cards#two[*]'"],
    );
    let kotlin = "//- core/src/slowTest/kotlin/shop/Slow.kt\npackage shop\nclass Slow {\n  @Test fun `it's slow`() { Bank.pay() }\n}";
    check(
        &format!("{code}//- settings.gradle\n//- core/build.gradle\n{kotlin}"),
        &[
            ". gradle :core:test --tests shop.BankTest.one --tests 'shop.BankTest$Cards.two'",
            r". gradle :core:slowTest --tests 'shop.Slow.it'\''s slow'",
        ],
    );
}

#[test]
fn dotnet_test() {
    check(
        "//- Bank.cs
        namespace Shop;
        public class Bank { public static void pay() {} }
        //- Shop.Tests/Shop.Tests.csproj
        <Project />
        //- Shop.Tests/BankTests.cs
        namespace Shop.Tests;
        public abstract class Shared {
            [Fact] public void One() { Bank.pay(); }
        }
        public class BankTests : Shared {
            [TestCase(1)] public void Two(int cents) { Bank.pay(); }
        }",
        &[
            "Shop.Tests dotnet test Shop.Tests.csproj --filter 'FullyQualifiedName=Shop.Tests.BankTests.One|FullyQualifiedName~Shop.Tests.BankTests.Two'",
        ],
    );
}

#[test]
fn rspec_and_phpunit() {
    check(
        "//- Gemfile\n//- lib/bank.rb\nclass Bank\n  def self.pay; end\nend
//- spec/bank_spec.rb\ndescribe Bank do\n  it 'pays' do\n    Bank.pay\n  end\nend",
        &[". bundle exec rspec spec/bank_spec.rb:2"],
    );
    let test = |name: &str| {
        format!(
            "//- tests/{name}.php\n<?php\nclass {name} extends TestCase {{\n  public function testOne() {{ pay(); }}\n}}\n"
        )
    };
    check(
        &format!(
            "//- composer.json\n//- src/pay.php\n<?php\nfunction pay() {{}}\n{}{}",
            test("ATest"),
            test("BTest")
        ),
        &[
            ". vendor/bin/phpunit tests/ATest.php --filter '/::(testOne)( with data set .*)?$/'",
            ". vendor/bin/phpunit tests/BTest.php --filter '/::(testOne)( with data set .*)?$/'",
        ],
    );
}

#[cfg(unix)]
#[test]
fn names_stay_text_in_a_shell() {
    let repo = Repo::with(
        r#"
        //- -it's $(touch a)/package.json
        {"devDependencies": {"jest": "1"}}
        //- -it's $(touch a)/pay.js
        export function pay() {}
        //- -it's $(touch a)/--help;touch b.test.js
        import { pay } from './pay';
        test("'; touch c; `touch d` ```", () => pay());"#,
    );
    let answer = repo.ctx(&["tests", "for-symbol", "pay"]);
    let script = answer.split_once("\n````sh").unwrap().1.split_once("\n````").unwrap().0;
    let output = repo
        .command("sh")
        .args(["-c", &format!("npx() {{ printf '%s\\n' \"$@\"; }}\n{script}")])
        .output()
        .unwrap();
    let printed = Outcome::from(output).success();
    assert_eq!(
        Vec::from_iter(printed.lines().skip(2)),
        ["./--help;touch b.test.js", "-t", "(^| )('; touch c; `touch d` ```$)"]
    );
    assert_eq!(repo.git(&["status", "--short"]), "");
}
