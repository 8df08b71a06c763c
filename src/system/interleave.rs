//! Interleaves lists.

/// The first of each list, then the second of each, and so on.
pub fn interleave<T>(lists: Vec<Vec<T>>) -> Vec<T> {
    let mut numbered: Vec<(usize, T)> =
        lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    numbered.sort_by_key(|(turn, _)| *turn);
    numbered.into_iter().map(|(_, item)| item).collect()
}
