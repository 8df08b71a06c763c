//! Builds a graph node for each item in a packet, with its provenance and how far it can be trusted.

use super::{Confidence, LINKED_SHARE, Node, Provenance, Subject, id_of, reasons};
use crate::change::ChangedFile;
use crate::context::retrieve::file_terms;
use crate::context::{
    CriterionRecord, DeclaredRecord, DocRecord, Evidence, Item, Match, PacketSymbol, ReachingRoute,
    SectionRecord,
};
use crate::extract::text::one_line;
use crate::extract::{Parse, Role};
use crate::graph::{self, Status, TestRecord, UNKNOWN_PREFIX};
use crate::knowledge::format::Origin;
use crate::knowledge::freshness::Freshness;
use crate::knowledge::{ClaimRecord, TrustClass, Verdict};
use crate::message::quote::{count, shorten};
use crate::proof::ProofRecord;

const MAX_LABEL_BYTES: usize = 160;
const NO_PROOF: &str = "It states an intent, and does not prove how the code behaves.";

struct NodeBuilder<'m, 'v>(&'m Subject<'m, 'v>);

/// First all that counts against `--max-nodes`, and then what is drawn only if there is room left.
pub fn all(subject: &Subject<'_, '_>) -> Vec<Node> {
    let (make, packet) = (NodeBuilder(subject), subject.packet);
    let listed = |matched| {
        packet
            .symbols
            .iter()
            .filter(move |listed| listed.matched == matched)
            .map(|listed| make.symbol(listed))
    };
    let code = |are_places: bool| {
        let matches = packet.matches().filter(move |code| code.place.is_some() == are_places);
        matches.map(|code| {
            code.symbol.as_ref().map_or_else(|| make.passage(&code.evidence[0]), |listed| make.symbol(listed))
        })
    };
    let claims = packet.notes.code_knowledge.iter().chain(&packet.notes.claims_to_recheck);
    let (mined, written): (Vec<_>, Vec<_>) = claims.partition(|claim| claim.origin == Origin::Mined);
    let mut criteria =
        packet.requirements[..packet.room.criteria].iter().map(|criterion| make.requirement(criterion));
    let mut changes = packet.shown_changes().iter().map(|file| make.change(file));
    let config = packet
        .items
        .iter()
        .filter_map(|item| if let Item::Config(evidence) = item { Some(evidence) } else { None });

    let mut nodes: Vec<Node> = code(false).chain(listed(Match::Fallback)).collect();
    nodes.extend(config.map(|evidence| make.passage(evidence)));
    nodes.extend(
        criteria.by_ref().take(packet.brief_nodes()).chain(changes.by_ref().take(packet.brief_nodes())),
    );
    nodes.extend(packet.routes.iter().map(|route| make.route(route)));
    nodes.extend(packet.tests.iter().zip(packet.test_nodes()).map(|(test, node)| make.test(test, node)));
    nodes.extend(written.into_iter().map(|claim| make.claim(claim)));
    nodes.extend(
        packet
            .docs
            .iter()
            .map(|doc| make.doc(doc))
            .chain(packet.notes.sections.iter().map(|section| make.page(section))),
    );
    nodes.extend(packet.owners.iter().map(|owner| {
        make.fact(
            "owner",
            id_of("owner", &owner.owner),
            &owner.owner,
            &owner.file,
            Some((owner.line, owner.line)),
        )
        .because(format!("owns {}", owner.paths.join(", ")))
        .limited(true, "This owner is not verified with the git host.")
    }));
    nodes.extend(packet.packages.iter().map(|package| {
        make.fact("package", id_of("package", &package.manifest), &package.name, &package.manifest, None)
            .because("contains selected files")
            .limited(true, "Only dependencies inside the repository are listed.")
    }));
    nodes.extend(packet.declared.iter().map(|declared| make.declared(declared)));
    nodes.extend(packet.rules.iter().map(|rule| {
        let reason = rule
            .applies_to
            .first()
            .map_or("matches the task".to_owned(), |path| format!("applies to {path}"));
        make.fact(
            "rule",
            id_of("rule", &rule.path),
            &rule.path,
            &rule.path,
            Some((rule.start_line, rule.end_line)),
        )
        .trusted(rule.trust_class)
        .because(reason)
        .limited(true, NO_PROOF)
        .limited(rule.truncated, "Only a part of it is shown.")
    }));
    nodes.extend(packet.proof.iter().map(|observation| make.proof(observation)));
    nodes.extend(criteria.chain(changes).chain(code(true)).chain(listed(Match::Neighbor)));
    nodes.extend(mined.into_iter().filter(|claim| claim.kind != "doc").map(|claim| make.claim(claim)));
    nodes
}

impl Node {
    fn because(mut self, reason: impl Into<String>) -> Self {
        self.reasons.push(reason.into());
        self
    }

    fn limited(mut self, holds: bool, limitation: impl Into<String>) -> Self {
        self.limitations.extend(holds.then(|| limitation.into()));
        self
    }

    fn trusted(self, trust_class: TrustClass) -> Self {
        let confidence = match trust_class {
            TrustClass::CurrentRevisionFact => self.confidence,
            TrustClass::Memory | TrustClass::HistoricalContext => Confidence::Medium,
            TrustClass::StaleContext | TrustClass::AiSuggestion => Confidence::Low,
        };
        Self { trust_class, confidence, ..self }
    }

    /// Marks a node whose relevance is only inferred.
    fn doubted(self, holds: bool, limitation: &str) -> Self {
        Self { confidence: if holds { Confidence::Medium } else { self.confidence }, ..self }
            .limited(holds, limitation)
    }

    fn from(mut self, origin: &'static str) -> Self {
        self.provenance.iter_mut().for_each(|provenance| provenance.origin = origin);
        self
    }
}

impl NodeBuilder<'_, '_> {
    /// `path` is empty for something that has none.
    fn fact(
        &self,
        kind: &'static str,
        id: String,
        label: &str,
        path: &str,
        lines: Option<(u32, u32)>,
    ) -> Node {
        let (graph, (source, own)) = (self.0.search.graph, self.0.search.graph.view.split(path));
        let reader = self.0.search.code.reader.of_source(source.index());
        let provenance = Provenance {
            origin: if reader.is_uncommitted(path) { "worktree" } else { "commit" },
            path: (!path.is_empty()).then(|| own.to_owned()),
            start_line: lines.map(|(start, _)| start),
            end_line: lines.map(|(_, end)| end),
        };
        let node = Node {
            id,
            kind,
            label: shorten(&one_line(label), MAX_LABEL_BYTES).into_owned(),
            trust_class: TrustClass::CurrentRevisionFact,
            confidence: Confidence::High,
            provenance: vec![provenance],
            limitations: Vec::new(),
            source: graph.name_of_source(source).to_owned(),
            source_revision: reader.commit().to_string(),
            reasons: Vec::new(),
            score: None,
        };
        node.limited(
            reader.is_uncommitted(path),
            "It is read from the working tree, with uncommitted changes.",
        )
    }

    /// With the score and the reasons that ranking gave it.
    fn ranked(&self, node: Node, of: graph::Node) -> Node {
        let search = self.0.search;
        let ranked = search.ranking.matches.iter().find(|ranked| ranked.node == of);
        let score = ranked.map_or_else(
            || search.retrieved.relevance(of.file()).min(1.0) * LINKED_SHARE,
            |ranked| search.score(ranked),
        );
        let terms = ranked.map_or_else(
            || file_terms(search.graph, search.terms(), of.file()),
            |ranked| ranked.terms.clone(),
        );
        let node = Node { score: Some(score), reasons: reasons::of_match(search, of, &terms), ..node };
        if node.reasons.is_empty() { node.because("its file is a top match") } else { node }
    }

    fn symbol(&self, listed: &PacketSymbol) -> Node {
        let (graph, packet, symbol) = (self.0.search.graph, self.0.packet, &listed.symbol);
        let kind = if graph.tests.around(listed.node) == Some(listed.node) { "test" } else { "symbol" };
        let label = listed.node.symbol().map(|symbol| graph.qualified_name(symbol)).unwrap_or_default();
        let evidence = packet.evidence.iter().find(|evidence| evidence.symbol.as_ref() == Some(&symbol.id));
        let open_calls = listed.callers.as_ref().map_or(0, |callers| callers.unresolved);
        let file = graph.view.file(listed.node.file());
        let node = self
            .fact(
                kind,
                symbol.id.to_string(),
                &label,
                &symbol.path,
                Some((symbol.start_line, symbol.end_line)),
            )
            .limited(evidence.is_none(), "Its code is not shown.")
            .limited(evidence.is_some_and(|evidence| evidence.truncated), "Only a part of it is shown.")
            .limited(
                open_calls > 0,
                format!("{} to this name could not be resolved.", count(open_calls, "call")),
            )
            .limited(file.status.outcome() != Ok(Parse::Complete), "Its file was only partly parsed.")
            .limited(file.role == Role::Vendored, "Its file is generated or vendored.");
        match listed.matched {
            Match::Query => self.ranked(node, listed.node),
            Match::Fallback => {
                Node { confidence: Confidence::Low, ..node }.because("nothing matched, and much code uses it")
            }
            Match::Neighbor => {
                let (id, mut relations) = (symbol.id.as_str(), packet.relations.iter());
                let relation =
                    relations.find(|relation| relation.subject == symbol.id || relation.object == id);
                let reason = relation.map_or_else(
                    || "serves a selected route".to_owned(),
                    |relation| match relation.object == id {
                        true => format!("`{}` {} it", relation.subject, relation.predicate.name()),
                        false => format!("{} `{}`", relation.predicate.name(), relation.object),
                    },
                );
                let is_inferred = relation.is_some_and(|relation| relation.status != Status::Exact);
                node.because(reason).doubted(is_inferred, "The relation that leads to it is inferred.")
            }
        }
    }

    fn passage(&self, evidence: &Evidence) -> Node {
        let lines = Some((evidence.start_line, evidence.end_line));
        let node = self.fact("file", evidence.path.clone(), &evidence.path, &evidence.path, lines);
        self.ranked_file(node.limited(evidence.truncated, "Only a part of it is shown."), &evidence.path)
    }

    fn ranked_file(&self, node: Node, path: &str) -> Node {
        match self.0.search.graph.view.find(path) {
            Some(file) => self.ranked(node, graph::Node::File(file)),
            None => node,
        }
    }

    fn test(&self, test: &TestRecord, of: graph::Node) -> Node {
        let record = self.0.search.graph.symbol_record(of);
        let of_change = self.0.search.input.change.iter().flat_map(|change| &change.tests);
        let mut links = self.0.around.iter().flat_map(|around| &around.tests).chain(of_change);
        let is_sure = links.any(|link| link.node == of && link.resolution == Some(graph::Resolution::Exact));
        let is_observed = self
            .0
            .packet
            .proof
            .iter()
            .any(|seen| seen.symbol == test.id && seen.trust_class == TrustClass::CurrentRevisionFact);
        self.fact(
            "test",
            test.id.to_string(),
            &record.name,
            &test.path,
            Some((record.start_line, record.end_line)),
        )
        .because(&test.reason)
        .doubted(!is_sure, "Its link to this code is inferred.")
        .limited(!is_observed, "It has no recorded result for this tree.")
    }

    fn route(&self, ReachingRoute { route, depth, reach }: &ReachingRoute) -> Node {
        let reason = match (&route.handler, depth) {
            (None, _) => "its path matches the task".to_owned(),
            (Some(handler), 0) => format!("is served by `{handler}`"),
            (Some(handler), depth) => format!(
                "its handler `{handler}` reaches the selected code in {}",
                count(*depth as usize, "step")
            ),
        };
        self.fact(
            "route",
            id_of("route", &route.label()),
            &route.label(),
            &route.file,
            Some((route.line, route.line)),
        )
        .because(reason)
        .doubted(
            route.handler.is_none(),
            "It is declared in .ctx.yaml, and no code was found that serves it.",
        )
        .doubted(
            route.handler.is_some() && *reach != Status::Exact,
            "A call on the way from its handler is inferred.",
        )
        .doubted(route.path.contains(UNKNOWN_PREFIX), "Part of its path is only known at run time.")
        .limited(route.conditional, "It is served only under a condition.")
    }

    fn requirement(&self, criterion: &CriterionRecord) -> Node {
        let node = self.fact("requirement", id_of("requirement", &criterion.id), &criterion.text, "", None);
        let node = Node { score: Some(0.9), ..node.from("requirements").trusted(criterion.trust_class) }
            .because("is an acceptance criterion of the task")
            .limited(
                true,
                "Its code and tests were matched by text only. This does not show that it is met.",
            );
        let lacking = criterion.required_proof.iter().filter(|proof| proof.test.is_none());
        lacking.fold(node, |node, proof| node.limited(true, format!("No matching test for: {}", proof.text)))
    }

    fn change(&self, file: &ChangedFile) -> Node {
        let node = self.fact(
            "change",
            id_of("change", &file.path),
            &format!("{} {}", file.change.name(), file.path),
            &file.path,
            None,
        );
        let record = self.0.packet.change.iter();
        let untested = record
            .flat_map(|change| &change.untested)
            .filter(|id| id.as_str().strip_prefix(&file.path).is_some_and(|rest| rest.starts_with('#')));
        let untested = untested.count();
        Node { score: Some(0.9), ..node }
            .because(format!("was {} since the base", file.change.name()))
            .limited(
                untested > 0,
                format!("No test is known to reach {} in it.", count(untested, "changed function")),
            )
    }

    fn claim(&self, claim: &ClaimRecord) -> Node {
        let place = claim.anchors.iter().find_map(|anchor| anchor.place());
        let (path, lines) =
            place.map_or(("", None), |place| (&place.path, Some((place.start_line, place.end_line))));
        let node = self
            .fact("claim", id_of("claim", claim.id.as_str()), &claim.text, path, lines)
            .trusted(claim.trust_class);
        let about = claim
            .anchors
            .iter()
            .map(|anchor| anchor.current_label())
            .chain(claim.paths.iter().cloned())
            .next();
        let node = node.because(
            about.map_or_else(|| "matches the task".to_owned(), |about| format!("is about `{about}`")),
        );
        if claim.origin == Origin::Mined {
            return node.limited(true, "It is mined from the code's syntax.");
        }
        self.known(node, claim.freshness, claim.verdict).limited(
            claim.trust_class == TrustClass::AiSuggestion,
            "An agent wrote it, and nobody has approved it.",
        )
    }

    fn page(&self, section: &SectionRecord) -> Node {
        let lines = Some((section.start_line, section.end_line));
        let node = self
            .fact("page", page_id(section), &section.title, &section.path, lines)
            .trusted(section.trust_class);
        let reason = if section.matched == "code" { "cites selected code" } else { "matches the task" };
        self.known(node.because(reason), section.freshness, section.verdict)
    }

    /// For an item from the knowledge base.
    fn known(&self, node: Node, freshness: Freshness, verdict: Verdict) -> Node {
        Node { limitations: Vec::new(), ..node.from("knowledge") }
            .limited(true, NO_PROOF)
            .limited(freshness.is_stale(), "The code that it cites has changed.")
            .limited(verdict == Verdict::Violated, "The code violates its assertion.")
            .limited(verdict == Verdict::Recheck, "It needs a recheck.")
            .limited(freshness == Freshness::Unknown, "The code that it cites is not in this clone.")
    }

    fn doc(&self, doc: &DocRecord) -> Node {
        let label = if doc.kind == "decision" || doc.section.is_empty() { &doc.title } else { &doc.section };
        let label = if label.is_empty() { &doc.path } else { label };
        let node = self.fact("doc", doc.id.clone(), label, &doc.path, Some((doc.start_line, doc.end_line)));
        let node = self.ranked_file(node, &doc.path).trusted(doc.trust_class).limited(true, NO_PROOF);
        let node = doc.mentions.iter().take(3).fold(node, |node, id| node.because(format!("names `{id}`")));
        let is_stale = doc.trust_class == TrustClass::StaleContext;
        let node = Node { score: node.score.map(|score| if is_stale { score / 2.0 } else { score }), ..node };
        let successor = doc.superseded_by.as_ref().map(|later| format!(" by {later}")).unwrap_or_default();
        node.limited(is_stale, format!("It is {}{successor}.", doc.status.unwrap_or_default()))
    }

    fn declared(&self, declared: &DeclaredRecord) -> Node {
        let text = declared
            .description
            .iter()
            .chain(&declared.run)
            .fold(declared.name.clone(), |name, text| format!("{name}: {text}"));
        let reason = match declared.applies_to.first() {
            Some(path) => format!("its paths cover {path}"),
            None => "it is declared for the whole repository".to_owned(),
        };
        self.fact(declared.kind, id_of(declared.kind, &declared.name), &text, declared.file, None)
            .because(reason)
            .limited(declared.run.is_some(), "It is only listed, and was not run.")
            .limited(declared.run.is_none(), "It is only declared, and not checked against the code.")
    }

    fn proof(&self, observation: &ProofRecord) -> Node {
        let node = self.fact("proof", id_of("proof", &observation.report), &observation.name, "", None);
        Node {
            source_revision: observation.commit.clone(),
            ..node.from("report").trusted(observation.trust_class)
        }
        .because(format!("has a result for `{}`", observation.symbol))
        .limited(true, "It comes from an unverified report added in this clone.")
        .limited(observation.trust_class == TrustClass::StaleContext, "It was recorded for another tree.")
    }
}

pub fn page_id(section: &SectionRecord) -> String {
    id_of("page", &format!("{}#{}", section.path, section.id.as_ref().unwrap_or(&section.title)))
}
