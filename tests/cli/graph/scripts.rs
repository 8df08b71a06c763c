//! Code in files that no extension gives away, and in notebooks.

use serde_json::json;

use super::check;
use crate::support::{Repo, column};

#[test]
fn a_notebook_with_a_plot_has_symbols_on_the_lines_of_its_file() {
    let notebook = json!({"cells": [
        {"cell_type": "markdown", "source": ["tidy()"]},
        {"cell_type": "code", "source": ["%matplotlib inline\n", "from lib import tidy\n"]},
        {
            "cell_type": "code",
            "outputs": [{"data": {"image/png": "iVBOR".repeat(40_000)}}],
            "source": ["def plot():\n", "    tidy()\n"],
        },
    ]});
    let (repo, text) = (Repo::init(&[]), serde_json::to_string_pretty(&notebook).unwrap());
    repo.write("plots.ipynb", &text);
    repo.commit_files("//- lib.py\ndef tidy(): pass\n");
    let line = text.lines().position(|line| line.contains("\"    tidy()")).unwrap() + 1;
    let calls = repo.json(&["relations", "search", "--object=tidy", "--predicate=calls"]);
    assert_eq!(
        column(&calls["relations"], "subject status line"),
        [format!("plots.ipynb#plot exact {line}")]
    );
}

#[test]
fn a_script_is_known_by_its_first_line_or_its_name() {
    check(
        "
        //- lib.py
        def tidy(): pass
        //- bin/tidy
        #!/usr/bin/env python3.12
        from lib import tidy
        tidy()
        //- bin/serve
        #!/usr/bin/env -S node --no-warnings
        function serve() {}
        serve();
        //- bin/notes
        tidy()
        //- tasks.rb
        def migrate; end
        //- Rakefile
        task(:setup) { migrate }
        ",
        "Rakefile calls tasks.rb#migrate
         bin/serve calls bin/serve#serve
         bin/tidy calls lib.py#tidy",
    );
}
