//! Support for training the models with `benches/ranking`. It is compiled only with the feature `fitting`.
//!
//! `CTX_MODELS` names a directory whose models replace the built-in ones. `CTX_DUMP` names a file to which a request
//! appends its candidates as tables: each is a line of JSON that describes it, and then its rows as 32-bit floats.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::confidence::CONFIDENCE_INPUTS;
use super::scores::{Candidates, FILE_INPUTS, PASSAGE_INPUTS, RankedFile};
use crate::graph::Graph;

pub fn model_text(name: &str) -> Option<String> {
    let path = PathBuf::from(std::env::var_os("CTX_MODELS")?).join(name);
    path.exists().then(|| std::fs::read_to_string(path).expect("a model can be read"))
}

pub fn dump_candidates(graph: &Graph<'_>, files: &[RankedFile], candidates: &Candidates<'_>) {
    if std::env::var_os("CTX_DUMP").is_none() {
        return;
    }
    let path_of = |file: &RankedFile| graph.view.path(file.candidate.file);
    let rows = files.iter().map(|file| file.candidate.features.values().to_vec());
    dump(json!({"columns": *FILE_INPUTS, "paths": Vec::from_iter(files.iter().map(path_of))}), rows);

    let places = ["file", "symbol", "start_line", "end_line", "bytes", "probability"].map(str::to_owned);
    let rows =
        candidates.found.passages.iter().zip(candidates.probabilities()).map(|(passage, probability)| {
            let file = candidates.found.symbols[passage.symbol].file;
            let place = [file, passage.symbol, passage.lines.start + 1, passage.lines.end, passage.bytes];
            [&place.map(|number| number as f32)[..], &[probability], &candidates.inputs(passage)].concat()
        });
    let paths = Vec::from_iter(candidates.files.iter().copied().map(path_of));
    dump(json!({"columns": ([&places[..], &PASSAGE_INPUTS].concat()), "paths": paths}), rows);
}

pub fn dump_confidence(inputs: &[f32]) {
    dump(json!({"columns": *CONFIDENCE_INPUTS, "paths": []}), [inputs.to_vec()].into_iter());
}

fn dump(mut header: serde_json::Value, rows: impl ExactSizeIterator<Item = Vec<f32>>) {
    let Some(path) = std::env::var_os("CTX_DUMP") else { return };
    header["rows"] = rows.len().into();
    let mut bytes = format!("{header}\n").into_bytes();
    bytes.extend(rows.flatten().flat_map(f32::to_le_bytes));
    let file = std::fs::File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(&bytes)).expect("the dump can be written");
}
