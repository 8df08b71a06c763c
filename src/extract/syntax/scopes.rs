//! A file's nested scopes, as byte ranges.

use std::ops::Range;

use super::draft::{Block, BlockKind, DraftDefinition};
use super::raw_expr::RawExprId;
use crate::extract::facts::{DefinitionId, Kind, Scope};

#[derive(Clone, Copy)]
pub enum Owner<'s> {
    File,
    Definition(DefinitionId, Kind),
    Block(BlockKind<'s>),
}

pub struct Region<'s> {
    pub owner: Owner<'s>,
    pub range: Range<usize>,
    /// Parameters are visible from here, and not in defaults, annotations or decorators.
    pub body: usize,
    /// The type that a definition is attached to from outside.
    pub attached_to: Option<RawExprId>,
    parent: Option<usize>,
    /// The innermost definition that is or holds this region.
    pub definition: Scope,
}

impl Region<'_> {
    pub fn is_module(&self) -> bool {
        matches!(self.owner, Owner::File | Owner::Definition(_, Kind::Module))
    }

    /// Whether its definitions are members of a type.
    pub fn is_type(&self) -> bool {
        match self.owner {
            Owner::Definition(_, kind) => kind.is_type(),
            owner => matches!(owner, Owner::Block(BlockKind::Extension { .. })),
        }
    }

    pub fn is_function(&self) -> bool {
        match self.owner {
            Owner::Definition(_, kind) => kind.is_function() || matches!(kind, Kind::Test | Kind::Suite),
            owner => matches!(owner, Owner::Block(BlockKind::Function | BlockKind::Unbound)),
        }
    }

    /// A variable's region only says whose references lie in it. It holds no names.
    pub fn is_variable(&self) -> bool {
        matches!(self.owner, Owner::Definition(_, kind) if kind.is_variable())
    }
}

/// Regions in source order, outer before inner. The first is the file.
pub struct Scopes<'s>(Vec<Region<'s>>);

impl<'s> Scopes<'s> {
    pub fn new<'d>(definitions: impl Iterator<Item = &'d DraftDefinition<'s>>, blocks: &[Block<'s>]) -> Self
    where
        's: 'd,
    {
        let region = |owner, range: &Range<usize>, body: Option<usize>| Region {
            owner,
            range: range.clone(),
            body: body.unwrap_or(range.start),
            attached_to: None,
            parent: None,
            definition: Scope::FILE,
        };
        let mut regions = vec![region(Owner::File, &(0..usize::MAX), None)];
        regions.extend(definitions.enumerate().map(|(index, definition)| {
            let owner = Owner::Definition(DefinitionId::new(index), definition.kind);
            Region {
                attached_to: definition.owner.map(|(of, _)| of),
                ..region(owner, &definition.range, definition.body)
            }
        }));
        regions.extend(blocks.iter().map(|block| region(Owner::Block(block.kind), &block.range, block.body)));
        regions.sort_by_key(|region| (region.range.start, std::cmp::Reverse(region.range.end)));

        let mut scopes = Self(regions);
        for index in 1..scopes.0.len() {
            let end = scopes.0[index].range.end;
            let parent = scopes.outward(index - 1).find(|&outer| scopes[outer].range.end >= end).unwrap_or(0);
            scopes.0[index].parent = Some(parent);
            scopes.0[index].definition = match scopes[index].owner {
                Owner::Definition(id, _) => id.into(),
                _ => scopes[parent].definition,
            };
        }
        scopes
    }

    /// The regions around a position, innermost first.
    pub fn around(&self, at: usize) -> impl Iterator<Item = usize> {
        let last_started = self.0.partition_point(|region| region.range.start <= at) - 1;
        self.outward(last_started).skip_while(move |&index| self[index].range.end <= at)
    }

    /// The innermost region around a position that is `wanted`, or else the file.
    pub fn innermost(&self, at: usize, wanted: impl Fn(&Region<'s>) -> bool) -> usize {
        self.around(at).find(|&index| wanted(&self[index])).unwrap_or(0)
    }

    /// The innermost region that holds all of `range` and more, and is `wanted`.
    pub fn outside(&self, range: &Range<usize>, wanted: impl Fn(&Region<'s>) -> bool) -> usize {
        self.innermost(range.start, |region| {
            region.range.end >= range.end && region.range != *range && wanted(region)
        })
    }

    pub fn definition_at(&self, at: usize) -> Scope {
        self[self.innermost(at, |_| true)].definition
    }

    pub fn module_at(&self, at: usize) -> Scope {
        self[self.innermost(at, Region::is_module)].definition
    }

    fn outward(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&index| self[index].parent)
    }
}

impl<'s> std::ops::Index<usize> for Scopes<'s> {
    type Output = Region<'s>;

    fn index(&self, index: usize) -> &Region<'s> {
        &self.0[index]
    }
}
