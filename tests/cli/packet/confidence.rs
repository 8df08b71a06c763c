//! What a packet says about how far it can be trusted, and about how it was ranked.

use serde_json::json;

use crate::support::{Repo, column};

#[test]
fn a_guess_says_so_in_its_first_line_and_what_to_ask_next() {
    let (repo, task) = (Repo::helpdesk(), "render the quaternion shader with mipmaps");
    assert_eq!(
        repo.json(&["context", task])["confidence"],
        json!({"level": "low", "unmatched_words": ["quaternion", "shader", "mipmaps"]})
    );
    let markdown = repo.ctx(&["context", task]);
    assert!(
        markdown.contains("No file has `quaternion`, `shader`, `mipmaps`.")
            && markdown.contains("git ctx grep")
    );
    for budget in ["--budget=40", "--budget=300", "--budget=2500"] {
        let first_line = repo.ctx(&["context", task, budget]).lines().next().unwrap().to_lowercase();
        assert!(first_line.contains("low confidence"), "{first_line}");
    }
}

#[test]
fn the_extension_of_a_path_is_no_unmatched_word() {
    let packet = Repo::helpdesk().json(&["context", "the zebra in web/src/TicketList.tsx is wrong"]);
    assert_eq!(packet["confidence"]["unmatched_words"], json!(["zebra"]));
}

#[test]
fn what_is_asked_for_outright_is_no_guess() {
    let repo = Repo::helpdesk();
    for task in ["merge_tickets", "desk/sla.py", "who calls pick_agent", "POST /tickets/7/merge"] {
        assert_eq!(repo.json(&["context", task])["confidence"]["level"], "high", "{task}");
    }
}

#[test]
fn explain_gives_the_features_of_each_match_and_changes_nothing_else() {
    let (repo, task) = (Repo::helpdesk(), "commas break export_csv");
    let mut packet = repo.json(&["context", task, "--explain"]);
    let explanation = packet.as_object_mut().unwrap().remove("explanation").unwrap();
    assert_eq!(packet, repo.json(&["context", task]));

    let matches = column(&packet["symbols"], "match id");
    let explained = column(&explanation, "id");
    assert!(
        matches
            .iter()
            .filter_map(|line| line.strip_prefix("query "))
            .all(|id| explained.iter().any(|own| own == id))
    );
    assert_eq!(explained[0], "desk/reports.py#export_csv");
    let features = explanation[0]["features"].as_array().unwrap();
    assert!(features.iter().any(|feature| {
        feature["name"].as_str().unwrap().starts_with("symbol.") && feature["effect"].as_f64().unwrap() > 0.0
    }));

    let markdown = repo.ctx(&["context", task, "--explain"]);
    let added = markdown.strip_prefix(&repo.ctx(&["context", task])).unwrap();
    assert!(added.contains(features[0]["name"].as_str().unwrap()), "{added}");
}
