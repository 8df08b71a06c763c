//! Plain descriptions of the ranking features, for the Ask screen.

/// By the names of features without their `file.`, `symbol.` or `passage.`. A task's title is its first line.
const MEANINGS: &[(&[&str], &str)] = &[
    (&["rank_score", "first_pass"], "overall match with the task"),
    (&["words", "prose", "prose_coverage", "code_words", "logic_prose"], "the task's words"),
    (
        &["title", "title_coverage", "title_coverage_in_place", "best_line"],
        "the words of the task's first line",
    ),
    (
        &["words_in_file", "title_in_file", "prose_in_file", "rank_in_file"],
        "match compared with the rest of its file",
    ),
    (&["words_in_symbol", "title_in_symbol"], "match compared with the rest of its symbol"),
    (&["neighbor_words", "sibling_words"], "the task's words nearby"),
    (&["identifiers", "identifier_coverage", "spelled", "spelled_in_title"], "identifiers in the task"),
    (&["forms", "joined", "keys"], "other forms of the task's words"),
    (&["pairs", "title_pairs", "triples"], "the task's words in their order"),
    (&["rare_word", "rare_title_word", "rare_identifier"], "rare words of the task"),
    (&["literal", "quoted_lines"], "text that the task quotes"),
    (&["path_words", "path_title", "path_forms"], "the task's words in its path"),
    (
        &[
            "name_in_title",
            "name_in_task",
            "name_in_prose",
            "name_in_forms",
            "name_score",
            "name_title_score",
        ],
        "the task's words in its name",
    ),
    (&["container_in_title", "container_in_task", "container_named"], "its type's name in the task"),
    (&["named", "named_path", "line_named"], "being named by the task"),
    (&["stack_frame"], "the task's stack trace"),
    (&["defines_name", "defines_named"], "definitions of the task's names"),
    (&["best_symbol", "best_symbol_title"], "how well its best symbol matches"),
    (&["similar_commits", "messages"], "past commits similar to the task"),
    (&["changes_with_tests", "changes_with_best"], "changing with other matches"),
    (&["commits", "recent_commits"], "how often it changes"),
    (&["last_change"], "how recently it changed"),
    (&["has_history"], "whether git history is available"),
    (&["has_matching_test"], "a matching test named after it"),
    (&["role_weight", "is_code"], "whether it is non-test source code"),
    (&["size", "definitions", "code_lines", "bytes"], "its size"),
    (&["file_size"], "the size of its file"),
    (&["task_size"], "the length of the task"),
    (&["namesakes"], "how many others have its name"),
    (
        &[
            "is_function",
            "is_type",
            "is_variable",
            "is_top_level",
            "is_constructor",
            "is_private",
            "is_nested",
        ],
        "the kind of symbol",
    ),
    (
        &[
            "logic",
            "references",
            "comments",
            "branches",
            "returns",
            "raises",
            "assignments",
            "strings",
            "patterns",
        ],
        "the kind of code in it",
    ),
    (&["depth", "is_first", "is_last", "position"], "its position"),
];

pub fn meaning(feature: &str) -> String {
    let (scope, name) = feature.split_once('.').unwrap_or_default();
    let scope = match scope {
        "file" => "File",
        "symbol" => "Symbol",
        _ => "Lines",
    };
    let meaning =
        MEANINGS.iter().find(|(names, _)| names.contains(&name)).map_or(feature, |(_, meaning)| meaning);
    format!("{scope}: {meaning}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_feature_of_the_fitted_model_has_words() {
        let model: serde_json::Value =
            serde_json::from_str(include_str!("../../context/rank/models/passages.json")).unwrap();
        let names = Vec::from_iter(
            model["inputs"].as_array().unwrap().iter().map(|input| input["name"].as_str().unwrap()),
        );
        assert!(!names.is_empty());
        assert_eq!(
            Vec::from_iter(names.into_iter().filter(|name| super::meaning(name).contains(name))),
            [""; 0]
        );
    }
}
