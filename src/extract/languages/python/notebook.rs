//! Extracts the code of a Jupyter notebook, and maps it to the lines of the file.

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;

use crate::extract::syntax::Script;

/// The cell magics whose cell is Python.
const PYTHON_CELLS: [&str; 5] = ["%%time", "%%capture", "%%prun", "%%writefile", "%%pyinstrument"];

/// Its words are those of the cells, without their outputs. A file that is no notebook has no code, and keeps its words.
pub fn cells(text: &str) -> Script {
    read(text).unwrap_or_else(|| String::new().into())
}

fn read(text: &str) -> Option<Script> {
    // This refuses nesting that the parser with positions would follow to any depth.
    serde_json::from_str::<serde_json::Value>(text).ok()?;
    let document = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value?;
    let notebook = document.as_object()?;
    let newlines = Vec::from_iter(memchr::memchr_iter(b'\n', text.as_bytes()));
    let kernel = notebook
        .get_object("metadata")
        .and_then(|metadata| metadata.get_object("kernelspec")?.get_string("language"));
    let is_python = kernel.is_none_or(|language| language.value.to_lowercase().contains("python"));
    let (mut code, mut lines, mut words) =
        (String::new(), Vec::new(), vec![String::new(); newlines.len() + usize::from(!text.ends_with('\n'))]);
    for cell in notebook.get_array("cells")?.elements.iter().filter_map(Value::as_object) {
        let parts = parts_of(cell);
        let is_foreign = parts.first().is_some_and(|(_, first)| {
            first.starts_with("%%") && !PYTHON_CELLS.iter().any(|magic| first.starts_with(magic))
        });
        let is_code =
            is_python && !is_foreign && cell.get_string("cell_type").is_some_and(|kind| kind.value == "code");
        for (at, part) in parts {
            let number = newlines.partition_point(|&newline| newline < at);
            words[number] += &part.replace(['\n', '\r'], " ");
            for line in part.lines().filter(|_| is_code) {
                let statement = line.trim_start();
                let is_command = statement.starts_with(['!', '?'])
                    || statement.strip_prefix('%').is_some_and(|name| !name.starts_with(' '));
                code.extend(if is_command {
                    [&line[..line.len() - statement.len()], "pass\n"]
                } else {
                    [line, "\n"]
                });
                lines.push(number as u32 + 1);
            }
        }
    }
    Some(Script { code, lines: Some(lines), words: Some(words.join("\n") + "\n") })
}

/// A cell's text is one string or a list of lines. Each comes with its position.
fn parts_of<'c>(cell: &'c Object<'_>) -> Vec<(usize, &'c str)> {
    let parts = match cell.get("source").map(|source| &source.value) {
        Some(Value::Array(list)) => list.elements.iter().collect(),
        whole => Vec::from_iter(whole),
    };
    parts.into_iter().filter_map(Value::as_string_lit).map(|part| (part.start(), &*part.value)).collect()
}
