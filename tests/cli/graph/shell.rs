use super::check;

#[test]
fn a_sourced_file_gives_its_functions_and_any_other_is_a_guess() {
    check(
        r#"
        //- lib/log.sh
        LEVEL=1
        say() { echo "$LEVEL"; }
        //- lib/far.sh
        notify() { :; }
        //- deploy
        #!/bin/bash
        source "$(dirname "$0")/lib/log.sh"
        cleanup() { say; notify; }
        trap cleanup EXIT
        ./lib/far.sh
        //- test/log.bats
        load ../lib/log.sh
        @test "says" { run say; }
        "#,
        "deploy#cleanup calls lib/far.sh#notify ?
         deploy#cleanup calls lib/log.sh#say
         deploy calls deploy#cleanup
         deploy references lib/far.sh
         lib/log.sh#say references lib/log.sh#LEVEL
         test/log.bats#says calls lib/log.sh#say",
    );
}
