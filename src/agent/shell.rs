//! Detects which files a shell command or a patch reads and edits. Some agents have no other tools for files.
//!
//! Only common command forms are recognised. A word that is mistaken for a path matches no file, and is harmless.

use std::path::Path;

const READERS: [&str; 9] = ["cat", "head", "tail", "nl", "sed", "less", "bat", "type", "Get-Content"];
const WRITERS: [&str; 3] = ["tee", "mv", "rm"];
const PATCH_HEADERS: [&str; 4] = ["*** Update File:", "*** Add File:", "*** Delete File:", "*** Move to:"];

#[derive(Default)]
pub struct Files {
    pub read: Vec<String>,
    pub edited: Vec<String>,
}

/// The files of a patch as `apply_patch` takes it.
pub fn patched(patch: &str) -> Vec<String> {
    let path_in = |line: &str| {
        PATCH_HEADERS.iter().find_map(|header| Some(line.strip_prefix(header)?.trim().to_owned()))
    };
    patch.lines().filter_map(path_in).collect()
}

/// `folder` is the command's working directory, relative to the agent's.
pub fn files(command: &str, folder: &str) -> Files {
    let mut folder = Path::new(folder).to_owned();
    let inside = |folder: &Path, word: &str| folder.join(word).to_string_lossy().into_owned();
    let mut files = Files::default();
    // The lines after the start of a here-document are text, not commands.
    let last_line = command.lines().position(|line| line.contains("<<")).unwrap_or(usize::MAX);
    for words in command.lines().take(last_line.saturating_add(1)).flat_map(simple_commands) {
        let (arguments, redirected) =
            words.split_at(words.iter().position(|word| word.starts_with('>')).unwrap_or(words.len()));
        let target = redirected.iter().map(|word| word.trim_start_matches('>')).find(|word| !word.is_empty());
        files.edited.extend(target.map(|word| inside(&folder, word)));
        let Some((program, arguments)) =
            arguments.strip_prefix(&["git".to_owned()]).unwrap_or(arguments).split_first()
        else {
            continue;
        };
        let operands = arguments.iter().filter(|word| !word.starts_with('-'));
        let edits_in_place = program == "sed"
            && arguments.iter().any(|word| word.starts_with("-i") || word.starts_with("--in-place"));
        match program.as_str() {
            "cd" => folder.extend(arguments.first()),
            name if edits_in_place || WRITERS.contains(&name) => {
                files.edited.extend(operands.map(|word| inside(&folder, word)))
            }
            name if READERS.contains(&name) => files.read.extend(operands.map(|word| inside(&folder, word))),
            _ => {}
        }
    }
    files.edited.extend(patched(command).iter().map(|path| inside(&folder, path)));
    files
}

/// Expands a word with `*` to the first files that match. Any other word is returned as it is.
pub fn expand(directory: &Path, word: &str, most: usize) -> Vec<String> {
    if !word.contains('*') || directory.join(word).exists() {
        return vec![word.to_owned()];
    }
    // As in a POSIX shell, `**` is no deeper than `*`.
    let pattern =
        Path::new(&glob::Pattern::escape(&directory.to_string_lossy())).join(word.replace("**", "*"));
    let found = glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten();
    found.take(most).map(|file| file.to_string_lossy().into_owned()).collect()
}

/// Splits a line at `;`, `|` and `&` into commands, and each command into words.
fn simple_commands(line: &str) -> Vec<Vec<String>> {
    let mut commands = vec![Vec::new()];
    for word in shlex::Shlex::new(line) {
        // A word with white space must have been quoted, so these characters are literal in it.
        let parts: Vec<&str> =
            if word.contains(' ') { vec![&word] } else { word.split([';', '|', '&']).collect() };
        for (position, part) in parts.into_iter().enumerate() {
            commands.extend((position > 0).then(Vec::new));
            let last = commands.len() - 1;
            commands[last].extend(Some(part.to_owned()).filter(|part| !part.is_empty()));
        }
    }
    commands
}
