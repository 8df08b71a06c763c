//! Keeps the docs true.

use std::fs;
use std::path::Path;

use crate::support::Repo;

const REFERENCE_HEAD: &str = "# Commands\n\nThis page is generated from the program's help. [answers.md](answers.md) describes what the commands print.\n";

fn project_file(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The help of a command that takes no subcommand, or else that of each of its subcommands.
fn sections(repo: &Repo, command: &[&str]) -> String {
    let help = repo.ctx(&[command, &["-h"]].concat());
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    let blocks = help
        .trim_end()
        .split("\n\n")
        .filter(|block| command.is_empty() || !block.starts_with("Global options:"));
    let title = if command.is_empty() { "git ctx".to_owned() } else { command.join(" ") };
    let own = format!("\n## `{title}`\n\n```text\n{}\n```\n", blocks.collect::<Vec<_>>().join("\n\n"));
    assert!(!names.is_empty() || help.contains("Example"), "{command:?} has no example");
    let below: String = names.iter().map(|name| sections(repo, &[command, &[name]].concat())).collect();
    if help.contains("Example") { own + &below } else { below }
}

#[test]
#[cfg_attr(not(feature = "web"), ignore = "the reference has every command")]
fn the_command_reference_is_current() {
    let (file, generated) =
        (project_file("docs/commands.md"), format!("{REFERENCE_HEAD}{}", sections(&Repo::init(&[]), &[])));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&file, &generated).unwrap();
    }
    assert!(
        fs::read_to_string(file).unwrap() == generated,
        "run `UPDATE_DOCS=1 cargo test command_reference`"
    );
}

/// As GitHub names a heading.
fn anchor_of(line: &str) -> Option<String> {
    let heading = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    Some(
        heading
            .replace(' ', "-")
            .replace(|character: char| !character.is_alphanumeric() && !"-_".contains(character), ""),
    )
}

#[test]
fn links_between_pages_lead_somewhere() {
    let docs = fs::read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|file| file.extension().is_some_and(|extension| extension == "md"));
    for page in docs.chain(["README.md", "CONTRIBUTING.md"].map(project_file)) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let has_anchor = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| anchor_of(line).as_deref() == Some(anchor))
            };
            assert!(
                target.exists() && (anchor.is_empty() || has_anchor()),
                "{} links to {link}",
                page.display()
            );
        }
    }
}

#[test]
fn the_sample_packet_is_real_output() {
    let page = fs::read_to_string(project_file("docs/packet.md")).unwrap();
    let mut sample = page.split("````").nth(1).unwrap().lines().skip(1);
    let task = sample.next().unwrap().strip_prefix("$ git ctx context ").unwrap().trim_matches('"');
    let output = Repo::shop().ctx(&["context", task]);
    let mut real = output.lines();
    sample
        .filter(|&line| line != "…")
        .for_each(|line| assert!(real.any(|printed| printed == line), "`{line}` is not next in:\n{output}"));
}

#[cfg(unix)]
#[test]
fn the_readmes_tour_leads_to_a_shared_and_reviewed_claim() {
    let readme = fs::read_to_string(project_file("README.md")).unwrap();
    let tour = readme.split("\n## ").find(|section| section.starts_with("A five-minute tour")).unwrap();
    let script: String = tour.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let repo = Repo::init(&[]);
    let mut shell = repo.command("sh");
    shell.args(["-ec", &script]).current_dir(project_file("")).env("TMPDIR", &repo.path);
    let output = crate::support::Outcome::from(
        assert_cmd::Command::from_std(shell).write_stdin("a\nThe bank allows no more\n").output().unwrap(),
    )
    .success();
    let (theirs, check) = output.rsplit_once("# Set up").unwrap().1.split_once("\n# 1 finding").unwrap();
    assert!(
        theirs.contains("Never tried more than three times") && !theirs.contains("review_required"),
        "{theirs}"
    );
    assert!(
        check.contains("Never tried more than three times") && check.contains("claim reconfirm"),
        "{check}"
    );
}
