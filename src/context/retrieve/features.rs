//! The features that the ranking models use. Each is a number, mostly from 0 to 1, and larger the more its name
//! applies.
//!
//! A *share* is a score divided by the best one among the candidates. The trained models refer to features by name, so
//! adding one here changes nothing until they are retrained.

macro_rules! features {
    ($($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* $field:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: f32,)*
        }

        impl $name {
            pub const NAMES: &[&str] = &[$(stringify!($field)),*];

            /// In the order of [`Self::NAMES`].
            pub fn values(&self) -> [f32; Self::NAMES.len()] {
                [$(self.$field),*]
            }
        }
    )*};
}

pub(in crate::context) use features;

features! {
    /// How well a task matches the repository as a whole.
    pub struct TaskFeatures {
        /// How much of its title, its prose, all its words and its identifiers no file has.
        missing_title,
        missing_prose,
        missing_words,
        missing_identifiers,
        /// How many files have the words of its title and of its prose, on a logarithmic scale from 0 to 1.
        common_title,
        common_prose,
        /// Logarithms of how many of its identifiers some file defines, and of how many none does.
        defined_names,
        undefined_names,
        /// Logarithms of the terms of its title, of all its terms, and of all those of the tree.
        title_size,
        size,
        tree_size,
        /// How much of it the most similar commit's message has.
        similar_commit,
    }

    /// The features of a file.
    pub struct FileFeatures {
        /// The share of the first pass's score.
        first_pass,
        /// Shares of BM25F: for all of the task, its title, its prose, and its identifiers.
        words,
        title,
        prose,
        identifiers,
        /// The same for the expanded terms that [`super::terms::Scores`] describes.
        forms,
        joined,
        keys,
        /// Shares of BM25 over the path alone.
        path_words,
        path_title,
        path_forms,
        /// How much of the title, of the prose and of the task's identifiers it has, by IDF.
        title_coverage,
        prose_coverage,
        identifier_coverage,
        /// 1 if it alone has a word of the title, and less the more files have its rarest one.
        rare_title_word,
        /// The same for the task's identifiers.
        rare_identifier,
        /// It contains a quoted text, a header or a flag from the task verbatim. See [`super::files::LiteralLine`].
        literal,
        /// How much of its name the title has, and all of the task.
        name_in_title,
        name_in_task,
        /// The task mentions its path or module.
        named_path,
        stack_frame,
        /// It defines identifiers that the task mentions: their share, and the strength of the strongest mention.
        defines_name,
        defines_named,
        /// Shares of its best symbol's score.
        best_symbol,
        best_symbol_title,
        /// It changed in commits whose messages are like the task.
        similar_commits,
        /// The share of BM25 over all the messages of its commits.
        messages,
        /// It often changed together with the best test files, or with the best other files.
        changes_with_tests,
        changes_with_best,
        /// The share of its commits, and the same with recent ones counting more.
        commits,
        recent_commits,
        /// 1 if the latest commit changed it, and less the longer ago its last change was.
        last_change,
        /// One of the best test files is named after it.
        has_matching_test,
        /// How much of it is code that does something, and that times its share for the prose.
        logic,
        logic_prose,
        /// Logarithms of its length in terms, of its definitions, and of the files of its name among the candidates.
        size,
        definitions,
        namesakes,
        /// 1 for non-test code, or for the kind of file that the task is about.
        role_weight,
        /// 1 for a language that is parsed, and for the kind of file that the task is about. For other source files, it
        /// grows with their share of the tree.
        is_code,
        /// The same for all files: the logarithm of the task's terms, and whether git history is available.
        task_size,
        has_history,
    }

    /// The features of the symbol that contains a passage. The top level of a file counts as one more symbol.
    pub struct SymbolFeatures {
        /// Shares of BM25F over its text, its doc comment and its name.
        words,
        title,
        prose,
        identifiers,
        forms,
        joined,
        /// The first two again, as shares of the best in its own file.
        words_in_file,
        title_in_file,
        /// 1 for the best in its file, a half for the second, and so on.
        rank_in_file,
        /// How much of its name the title has, the prose, all of the task, and the other forms of the title's words.
        name_in_title,
        name_in_prose,
        name_in_task,
        name_in_forms,
        /// The share of the value of the task's terms in its name.
        name_score,
        name_title_score,
        /// The task mentions its name as code, in the title or anywhere. Lower if other symbols have the same name.
        spelled_in_title,
        spelled,
        named,
        /// It holds a line of a stack trace.
        stack_frame,
        /// The same for the type around it.
        container_in_title,
        container_in_task,
        container_named,
        /// The share of the best word score among the other members of its type.
        sibling_words,
        is_function,
        is_type,
        is_variable,
        is_top_level,
        is_constructor,
        is_private,
        is_nested,
        /// As for its file, but tests inside a source file count as tests.
        role_weight,
        /// Logarithms of its own lines, of the passages of its file, and of the candidates that have its name.
        size,
        file_size,
        namesakes,
    }

    /// The features of a passage's own lines.
    pub struct PassageFeatures {
        /// Shares of BM25.
        words,
        title,
        prose,
        identifiers,
        forms,
        joined,
        keys,
        /// Shares within its file, where a word counts less the more of the file's passages have it.
        words_in_file,
        title_in_file,
        prose_in_file,
        /// The same within its symbol.
        words_in_symbol,
        title_in_symbol,
        /// The share of words outside comments, and the better of its two neighbours' shares.
        code_words,
        neighbor_words,
        /// How much of the title it has, by IDF: alone, and with its symbol's names and its path.
        title_coverage,
        title_coverage_in_place,
        /// The share of the title's words on its best line.
        best_line,
        rare_title_word,
        rare_word,
        /// Shares of the task's identifiers that it contains exactly, of the task's word pairs, and of the title's word
        /// pairs.
        spelled,
        pairs,
        title_pairs,
        /// Logarithms of how many runs of three words, and how many whole lines, the task quotes from it.
        triples,
        quoted_lines,
        /// As for its file.
        literal,
        /// The task gives the number of a line in it, or near it.
        line_named,
        /// Logarithms of its lines of code, its bytes, and its references.
        code_lines,
        bytes,
        references,
        /// The shares of its lines that are comments, branch, return, raise, assign, or have a string or a pattern.
        comments,
        branches,
        returns,
        raises,
        assignments,
        strings,
        patterns,
        /// The logarithm of how far it is indented beyond its symbol.
        depth,
        is_first,
        is_last,
        /// From 0 at the top of its file to 1 at its end.
        position,
    }
}

/// For counts, which matter less the larger they are.
pub fn logarithm(count: usize) -> f32 {
    (count as f32).ln_1p()
}
