//! Computes what agent hooks give an agent: context at session start, for a prompt, and for files it reads or edits.
//!
//! Nothing here waits for the index, walks the working tree or uses the network. It sees only those uncommitted files
//! that are passed to it.

use super::context::{self, TaskContext};
use super::pinned_repo::OpenIndexes;
use super::{Answer, CostModel, Indexing, Level, PinnedRepo, ReadOptions, Repository};
use crate::change::{Change, Extent};
use crate::context::{AttachedKnowledge, is_task};
use crate::extract::Role;
use crate::extract::file_kind::language_name;
use crate::graph::{RelationRecord, SearchLimits};
use crate::knowledge::{AllowedClaim, CodeTarget};
use crate::message::error::Result;
use crate::message::warning::Code;
use crate::project::{self, Command, RuleFile, RuleRecord};

const PACKET_TOKENS: usize = 1000;
const PACKET_NODES: usize = 10;
const MAX_RULE_BYTES: usize = 1500;
/// The test commands for an edit cover at most `MAX_TESTS` of the nearest tests, in at most `MAX_COMMANDS` commands.
const MAX_TESTS: usize = 10;
const MAX_COMMANDS: usize = 3;
const NEAREST: Extent<'_> = Extent {
    limits: &SearchLimits { depth: 3, farthest: 0, followed: 4, files: 12, enough: 3 },
    symbols: 6,
    users: 12,
    only: None,
};

/// `HEAD`, with the files that a conversation has touched.
pub struct HookContext<'r> {
    repo: PinnedRepo<'r>,
    touched: Vec<String>,
}

pub struct Overview {
    pub files: usize,
    /// The language with the most non-test files comes first.
    pub languages: Vec<&'static str>,
    pub has_knowledge: bool,
    pub test_commands: Vec<Command>,
    /// The paths of the rule files that apply to the whole repository.
    pub general_rules: Vec<String>,
}

pub struct AboutFiles {
    /// Usable ones only.
    pub claims: Vec<AllowedClaim>,
    pub rules: Vec<RuleRecord>,
}

pub struct AfterEdit {
    /// Claims that are doubtful now, and were not at `HEAD`.
    pub claims: Vec<AllowedClaim>,
    pub dangling: Vec<RelationRecord>,
    pub commands: Vec<Command>,
}

impl<'r> HookContext<'r> {
    pub fn open(repository: &'r Repository, touched: Vec<String>) -> Result<Self> {
        let head =
            PinnedRepo::open(repository, &ReadOptions::default(), Indexing::TIME_LIMITED)?.with_code()?;
        head.config()?;
        Ok(Self { repo: head.with_edits(&touched)?, touched })
    }

    pub fn pins(&self) -> &super::Pins {
        &self.repo.pins
    }

    /// Also fails if the history that a packet needs is not cached yet.
    pub fn overview(&self) -> Result<Overview> {
        let config = self.repo.config()?.unwrap_or_default();
        self.repo.with_code_and_knowledge(|OpenIndexes { code, knowledge, .. }| {
            let (graph, _) = code.graph_and_history()?;
            let view = graph.view;
            let code_files = view
                .files()
                .filter(|&file| view.file(file).role == Role::Source && view.file(file).format.is_program());
            let mut names: Vec<&str> = code_files.map(|file| language_name(view.path(file))).collect();
            names.sort_unstable();
            let mut languages: Vec<&[&str]> = names.chunk_by(|one, other| one == other).collect();
            languages.sort_by_key(|files| std::cmp::Reverse(files.len()));
            let commands = project::commands(graph, &code.reader, &config, "");
            let general = RuleFile::above(code, &[])?.into_iter().filter(RuleFile::is_general);
            Ok(Overview {
                files: view.files().len(),
                languages: languages
                    .iter()
                    .filter(|files| files.len() * 10 >= names.len())
                    .map(|files| files[0])
                    .collect(),
                has_knowledge: !knowledge.catalog.is_empty(),
                test_commands: commands
                    .into_iter()
                    .filter(|named| named.name == "test")
                    .map(|named| named.command)
                    .collect(),
                general_rules: general
                    .filter(|rules| !rules.has_imported_block(knowledge))
                    .map(|rules| rules.path)
                    .collect(),
            })
        })
    }

    /// `None` unless the prompt is a task and the confidence is high.
    pub fn packet(&self, prompt: &str, measure: &dyn CostModel) -> Result<Option<Answer<TaskContext>>> {
        if !is_task(prompt) {
            return Ok(None);
        }
        let request = context::Request::input(prompt, PACKET_TOKENS, PACKET_NODES);
        let mut answer = request.run(&self.repo, measure)?;
        answer.warnings.retain(|warning| [Code::WorktreeDiffers, Code::StaleClaim].contains(&warning.code));
        Ok(Some(answer).filter(|answer| answer.body.packet.confidence.level == Level::High))
    }

    /// Omits rules that apply to the whole repository. A file that is not in the tree gets rules only if it
    /// `may_be_new`.
    pub fn about(&self, paths: &[String], may_be_new: bool) -> Result<AboutFiles> {
        self.repo.with_code_and_knowledge(|OpenIndexes { code, knowledge, .. }| {
            let view = code.graph()?.view;
            let topics = paths.iter().filter_map(|path| view.find(path)).map(CodeTarget::Contents);
            let claims = AttachedKnowledge::written_about(knowledge, topics)?.0.code_knowledge;
            let paths: Vec<&str> = paths
                .iter()
                .map(String::as_str)
                .filter(|path| may_be_new || view.find(path).is_some())
                .collect();
            let mut files = RuleFile::above(code, &paths)?;
            files.retain(|rules| {
                !rules.is_general() && paths.iter().any(|path| rules.covers(path) && *path != rules.path)
            });
            let rules =
                files.iter().flat_map(|rules| rules.passages(knowledge, &paths, MAX_RULE_BYTES, |_| 0.0));
            Ok(AboutFiles { claims, rules: rules.collect() })
        })
    }

    /// A caller may have been fixed by an edit that no hook saw, so its file is read from disk before it is reported.
    pub fn after_edit(&self, paths: &[String]) -> Result<AfterEdit> {
        let found = effects(&self.repo, paths)?;
        let users =
            found.dangling.iter().map(|relation| &relation.path).filter(|path| !self.touched.contains(path));
        let users: Vec<String> = users.cloned().collect();
        if users.is_empty() {
            return Ok(found);
        }
        let wider = self.repo.with_edits(&[&self.touched[..], &users].concat())?;
        if wider.code.key() == self.repo.code.key() { Ok(found) } else { effects(&wider, paths) }
    }
}

fn effects(repo: &PinnedRepo<'_>, paths: &[String]) -> Result<AfterEdit> {
    repo.with_code_and_knowledge(|opened @ OpenIndexes { code, knowledge, .. }| {
        let (head, extent) =
            (opened.code_at(&repo.code.committed()), Extent { only: Some(paths), ..NEAREST });
        let Change { record, mut touched_claims, tests, .. } =
            Change::since(head, code, knowledge, extent, |_| false)?;
        touched_claims.retain(|claim| !claim.usable);
        let nearest = tests.iter().take(MAX_TESTS).map(|test| test.node);
        let mut commands = project::test_commands(code.graph()?, &code.reader, nearest).commands;
        commands.truncate(MAX_COMMANDS);
        Ok(AfterEdit { claims: touched_claims, dangling: record.dangling, commands })
    })
}
