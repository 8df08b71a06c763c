//! What the hooks of one conversation have said, and which files it has edited. It is one small file in the git directory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::codec::hex;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
/// Each is read again in every hook. The earliest are then taken as they are in `HEAD`.
const MAX_EDITED: usize = 200;

pub struct Conversation(File);

#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    /// The latest last.
    pub edited: Vec<String>,
    /// For each agent, the digests of what it was told.
    told: BTreeMap<String, BTreeSet<String>>,
    /// For each edited file, the digests of the alarms that its latest edit left.
    alarms: BTreeMap<String, BTreeSet<String>>,
}

impl Conversation {
    /// One without an id is not remembered. Either way, it fails if `folder` cannot be written.
    pub fn open(folder: &Path, client: &str, id: Option<&str>) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let named = |id| {
            File::options()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(folder.join(digest(&format!("{client} {id}"))))
        };
        id.map_or_else(|| tempfile::tempfile_in(folder), named).map(Self)
    }

    /// A client runs several hooks at once, so the file is locked for this moment. A damaged one is begun anew.
    pub fn update<T>(&mut self, change: impl FnOnce(&mut Memory) -> T) -> io::Result<T> {
        let file = &mut self.0;
        file.lock()?;
        file.rewind()?;
        let mut memory: Memory = serde_json::from_reader(io::BufReader::new(&*file)).unwrap_or_default();
        let outcome = change(&mut memory);
        file.set_len(0)?;
        file.rewind()?;
        io::Write::write_all(file, &serde_json::to_vec(&memory)?)?;
        file.unlock().map(|()| outcome)
    }
}

impl Memory {
    pub fn note_edits(&mut self, paths: &[String]) {
        self.edited.retain(|known| !paths.contains(known));
        self.edited.extend_from_slice(paths);
        self.edited.drain(..self.edited.len().saturating_sub(MAX_EDITED));
    }

    /// Notes all of `keys` if the first is news to the agent, and says whether it is.
    pub fn tell(&mut self, agent: &str, keys: &[String]) -> bool {
        let told = self.told.entry(agent.to_owned()).or_default();
        let is_news = keys.first().is_some_and(|first| !told.contains(&digest(first)));
        told.extend(keys.iter().filter(|_| is_news).map(|key| digest(key)));
        is_news
    }

    /// An alarm that an edit of these files has ended is news again if it comes back.
    pub fn note_alarms<'k>(&mut self, paths: &[String], keys: impl Iterator<Item = &'k String>) {
        let raised = BTreeSet::from_iter(keys.map(|key| digest(key)));
        for path in paths {
            let ended = &self.alarms.insert(path.clone(), raised.clone()).unwrap_or_default() - &raised;
            self.told.values_mut().for_each(|told| told.retain(|key| !ended.contains(key)));
        }
    }

    pub fn forget(&mut self, agent: &str) {
        self.told.remove(agent);
    }
}

pub fn remove_old(folder: &Path) {
    let is_old = |entry: &fs::DirEntry| {
        let age = entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
            .and_then(|used| used.elapsed().ok());
        age.is_some_and(|age| age > KEPT_FOR)
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_old) {
        let _ = fs::remove_file(entry.path());
    }
}

fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..12])
}
