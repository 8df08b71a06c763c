"""Runs a Ruby program, as a rule a test suite, under TracePoint, and reads where each call led. It needs Ruby 3.1.

These are dynamic targets: the method that ran. Only calls that ran and whose name is written on their line are sites,
which leaves out `super`, `send`, operators, and a `new` that does not name its class. An alias leads to the method
that it stands for, and a class to each place that opens it.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sites import OUTSIDE, Checkout, Kind, Site, Target, write

# Writes a line for each distinct call that the repository makes. It calls nothing that the program may have redefined.
PRELUDE = """
root, out, seen, opened = Dir.pwd + "/", File.open(__dir__ + "/calls", "a"), {}, {}.compare_by_identity
out.sync = true
name_of, method_of, bases_of = %i[name instance_method ancestors].map { Module.instance_method(_1) }
place = ->(owner, name) { method_of.bind_call(owner, name).source_location rescue nil }
TracePoint.new(:class) { (opened[_1.self] ||= []) << [_1.path, _1.lineno] }.enable
TracePoint.new(:call, :c_call) do |it|
  from = it.event == :call ? caller_locations(2, 1)[0] : it
  next unless from&.path && File.expand_path(from.path, root).start_with?(root)
  made = it.self if it.method_id == :new && Class === it.self
  owners = seen[[from.path, from.lineno, it.callee_id]] ||= {}.compare_by_identity
  next if owners[made || it.defined_class]
  owners[made || it.defined_class] = true
  ran = it.event == :call ? [it.path, it.lineno] : place[it.defined_class, it.callee_id]
  bases = it.defined_class ? bases_of.bind_call(it.defined_class).filter_map { place[_1, it.callee_id] } : []
  name = made && name_of.bind_call(made)
  openings = name && (opened[made] || [(Object.const_source_location(name) rescue nil)])
  row = [[from.path, from.lineno], [it.callee_id, it.method_id, name], [ran], bases - [ran], openings, [made && place[made, :initialize]]]
  out.puts row.map { [_1].flatten.compact.join("\\t") }.join("\\0")
end.enable
"""


def trace(repository: Path, command: list[str]) -> list[list[list[str]]]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "prelude.rb").write_text(PRELUDE, encoding="utf-8")
        environment = os.environ | {"RUBYOPT": f"-r{folder}/prelude.rb {os.environ.get('RUBYOPT', '')}"}
        subprocess.run(command, cwd=repository, env=environment, stdout=sys.stderr, check=False)
        rows = sorted(set(Path(folder, "calls").read_text(encoding="utf-8", errors="replace").splitlines()))
    return [[part.split("\t") for part in row.split("\0")] for row in rows if row.count("\0") == 5]


def targets(checkout: Checkout, kind: Kind, places: list[str], name: str) -> list[Target]:
    """`places` has a file and a line by turns. A writer that `attr_accessor` makes has the attribute's name."""
    found = [
        checkout.target(kind, file, int(line), name) for file, line in zip(places[::2], places[1::2], strict=False)
    ]
    found = [target for target in found if target != OUTSIDE]
    for target in found:
        if "attr_" in checkout.text(target["path"], target["line"]):
            target["name"] = name.removesuffix("=")
            # Ruby gives the first line of a list that takes several.
            while (text := checkout.text(target["path"], target["line"])).endswith(",") and f":{target['name']}," not in text:
                target["line"] += 1
    return found


def sites(checkout: Checkout, rows: list[list[list[str]]]) -> Iterator[Site]:
    for (file, line), (called, defined, *made), ran, bases, openings, constructor in rows:
        path = checkout.path(file)
        if not path or not re.fullmatch(r"\w+[?!=]?", called):
            continue
        # Comments, and strings without code in them, call nothing.
        text = re.sub(r"""'[^']*'|"[^"#]*"|\s#\s.*""", "", checkout.text(path, int(line)))
        if made:
            name = made[0].rpartition("::")[2]
            written = rf"\b{name}\.new\b"
            found = targets(checkout, "definition", openings, name) or [OUTSIDE]
            found += targets(checkout, "constructor", constructor, "initialize") or [OUTSIDE]
        else:
            name = called.removesuffix("=")
            after = r"\s*(\|\||[-+])?=" if name != called else r"(?![\w?:]|!(?!=))"
            written = rf"(&:|::|(?<![\w:@$]))(?<!def )(?<!def self\.){re.escape(name)}{after}"
            found = targets(checkout, "definition", ran, defined) or [OUTSIDE]
            found += targets(checkout, "overridden", bases, called)
        if re.search(written, text):
            yield Site(path=path, line=int(line), name=name, targets=found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="what to run in the repository")
    arguments = parser.parse_args()
    checkout = Checkout(arguments.repository)
    write(sites(checkout, trace(checkout.root, arguments.command)))


if __name__ == "__main__":
    main()
