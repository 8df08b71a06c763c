//! `map`, and the packages of Maven, Gradle and .NET.

use crate::support::{Repo, column, warning_codes};

const BUILDS: &str = r#"
    //- maven/pom.xml
    <project><artifactId>shop</artifactId><modules><module>core</module><module>web</module></modules></project>
    //- maven/core/pom.xml
    <?xml version="1.0"?>
    <project xmlns="http://maven.apache.org/POM/4.0.0">
      <parent><artifactId>shop</artifactId></parent>
      <artifactId>shop-core</artifactId>
      <!-- <dependencies><dependency><artifactId>shop-web</artifactId></dependency></dependencies> -->
    </project>
    //- maven/web/pom.xml
    <project><artifactId>shop-web</artifactId>
      <dependencies><dependency><artifactId>shop-core</artifactId></dependency></dependencies>
    </project>
    //- maven/web/src/main/java/App.java
    public class App { public static void main(String[] arguments) {} }
    //- gradle/settings.gradle
    include 'app', 'api', 'feature:api', 'core:data-base'
    //- gradle/gradlew
    //- gradle/api/build.gradle
    //- gradle/feature/api/build.gradle
    // implementation project(':app')
    dependencies { api project(path: ':api') }
    //- gradle/core/data-base/build.gradle
    project(':api') { version = 1 }
    //- gradle/app/build.gradle.kts
    val release = "1"
    dependencies { implementation(project(":feature:api")); implementation(projects.core.dataBase) }
    //- net/Shop.sln
    //- net/Core/Shop.Core.csproj
    <Project Sdk="Microsoft.NET.Sdk" />
    //- net/Web/Shop.Web.csproj
    <Project><ItemGroup><ProjectReference Include="..\Core\Shop.Core.csproj" /></ItemGroup></Project>
    //- net/Web/Program.cs
    System.Console.WriteLine("Hello");
"#;

#[test]
fn maven_gradle_and_dotnet_projects_are_packages() {
    let repo = Repo::with(BUILDS);
    let mut packages = column(&repo.json(&["describe"])["packages"], "name dependencies dependents");
    packages.iter_mut().for_each(|line| *line = line.replace("gradle/", "").replace('"', ""));
    assert_eq!(
        packages,
        [
            "api [] [feature/api]",
            "app [core/data-base,feature/api] []",
            "core/data-base [] [app]",
            "feature/api [api] [app]",
            "shop-core [] [shop-web]",
            "shop [] []",
            "shop-web [shop-core] []",
            "Shop.Core [] [Shop.Web]",
            "Shop.Web [Shop.Core] []",
        ]
    );
    assert_eq!(repo.json(&["symbols", "get", "release"])["symbol"]["path"], "gradle/app/build.gradle.kts");

    let map = repo.json(&["map"]);
    assert_eq!(map["packages"].as_array().unwrap().len(), 9);
    assert_eq!(
        column(&map["entry_points"], "id"),
        ["net/Web/Program.cs", "maven/web/src/main/java/App.java#App.main"]
    );
    assert_eq!(
        column(&map["commands"], "directory run")[..3],
        ["gradle ./gradlew test", "maven mvn test", "net dotnet test"]
    );
    assert_eq!(column(&repo.json(&["map", "maven/web/src"])["packages"], "name"), ["shop-web"]);
}

#[test]
fn a_broken_manifest_is_listed_and_stops_nothing() {
    let deep = "<a>".repeat(200_000);
    let repo = Repo::with(&format!(
        "//- a/pom.xml\n<project><artifactId>a</project>\n//- b/pom.xml\n{}",
        deep.replace("<a>", "<a>\n")
    ));
    assert_eq!(column(&repo.json(&["describe"])["partly_parsed"], "path"), ["a/pom.xml", "b/pom.xml"]);
}

#[test]
fn a_service_on_one_page() {
    insta::assert_snapshot!(Repo::service().ctx(&["map"]));
}

#[test]
fn a_map_keeps_its_budget_and_says_what_it_left_out() {
    let files: String = (0..120)
        .map(|number| format!("//- src/p{}/m{number}/a.py\ndef f{number}(): ...\n", number % 6))
        .collect();
    let repo = Repo::with(&files);
    for budget in [80, 200, 700] {
        let flag = format!("--budget={budget}");
        let (text, map) = (repo.ctx(&["map", &flag]), repo.json(&["map", &flag]));
        assert!(text.len() <= 4 * budget && text.len() > 3 * budget, "{text}");
        assert_eq!(warning_codes(&map), ["truncated"]);
        assert_eq!(column(&map["folders"], "path").len(), text.matches("/` (").count());
    }
    assert!(warning_codes(&repo.json(&["map", "src/p1"])).is_empty());
    repo.run(&["map", "--budget=5"]).fails(2, "is too small");
    repo.run(&["map", "src/p1/m1/a.py"]).fails(1, "git ctx outline");
    repo.run(&["map", "nowhere"]).fails(1, "is not in this commit");
}

#[test]
fn tests_beside_their_code_do_not_make_a_folder_of_tests() {
    let repo = Repo::with(
        "//- api/a.go\npackage api\nfunc A() {}\n//- api/a_test.go\npackage api\nfunc TestA() {}\nfunc TestB() {}",
    );
    assert_eq!(column(&repo.json(&["map"])["folders"], "path role"), ["api source"]);
}
