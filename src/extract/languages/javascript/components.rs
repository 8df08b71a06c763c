//! Finds the code in a Vue or Svelte file.

use std::sync::LazyLock;

use regex::Regex;

/// An attribute such as `generic="T extends A<B>"` may hold a `>`. Comments are matched so that they are passed over.
static BLOCKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)<!--.*?-->|<script(\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>(.*?)</script\s*>"#)
        .expect("it is valid")
});

/// The text with all but its `<script>` blocks blanked, keeping every offset and line.
pub fn scripts(source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    let blank = |code: &mut String, end: usize| {
        let skipped = source.as_bytes()[code.len()..end].iter();
        code.extend(skipped.map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
    };
    for block in BLOCKS.captures_iter(source) {
        let is_data = block.get(1).is_some_and(|attributes| attributes.as_str().contains("json"));
        if let Some(script) = block.get(2).filter(|_| !is_data) {
            blank(&mut code, script.start());
            code.push_str(script.as_str());
        }
    }
    blank(&mut code, source.len());
    code
}
