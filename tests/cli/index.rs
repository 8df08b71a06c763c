//! The cache saves work, and whatever state it is in, the answers are the same.

use std::fs;
use std::process::Stdio;

use crate::support::{Outcome, Repo};

const QUESTION: [&str; 3] = ["context", "retry failed payouts step7", "--format=json"];

/// Large enough for indexing to be caught in the act.
fn large_shop() -> Repo {
    let repo = Repo::shop();
    for file in 0..120 {
        let steps: String = (0..20)
            .map(|step| format!("def step{step}(payout{file}: Payout): payout{file}.retry()\n"))
            .collect();
        repo.write(&format!("jobs/job{file}.py"), format!("from shop import Payout\n{steps}"));
    }
    repo.commit();
    repo
}

fn work(repo: &Repo) -> (u64, u64) {
    let indexed = repo.json(&["index"]);
    (indexed["blobs_read"].as_u64().unwrap(), indexed["blobs_reused"].as_u64().unwrap())
}

#[test]
fn a_blob_is_parsed_once_whatever_its_commit_or_path() {
    let repo = Repo::shop();
    assert_eq!(work(&repo), (9, 0));
    assert_eq!(work(&repo), (0, 0));
    repo.commit_files("//- shop/cart.py\ndef total(): pass");
    assert_eq!(work(&repo), (1, 0));
    repo.git(&["mv", "shop", "store"]);
    repo.commit();
    assert_eq!(work(&repo), (0, 9));
}

#[test]
fn the_number_of_threads_and_the_locale_change_nothing() {
    let repo = large_shop();
    let answer = |threads: &str, locale: &str| {
        repo.ctx(&["index", "--clear"]);
        let output = repo
            .ctx_command(&QUESTION)
            .env("RAYON_NUM_THREADS", threads)
            .env("LC_ALL", locale)
            .output()
            .unwrap();
        (Outcome::from(output).success(), fs::read(&repo.layers()[0]).unwrap())
    };
    assert!(answer("1", "C") == answer("7", "tr_TR.UTF-8"));
}

#[test]
fn a_layer_is_the_same_whether_its_blobs_were_spooled_or_reused() {
    let repo = Repo::shop();
    let add_jobs = |numbers: std::ops::Range<usize>| {
        numbers
            .for_each(|job| repo.write(&format!("jobs/job{job}.py"), format!("def step{job}(): retry()\n")));
        repo.commit();
    };
    add_jobs(0..300);
    assert_eq!(work(&repo), (309, 0));
    let small = repo.layers();
    add_jobs(300..600);
    assert_eq!(work(&repo), (300, 309));
    let partly_reused = repo.layers().into_iter().find(|layer| !small.contains(layer)).unwrap();
    let partly_reused = fs::read(partly_reused).unwrap();

    repo.ctx(&["index", "--clear"]);
    assert_eq!(work(&repo), (609, 0));
    assert!(fs::read(&repo.layers()[0]).unwrap() == partly_reused);
}

#[test]
fn indexers_and_readers_can_run_at_once() {
    let repo = large_shop();
    let expected = repo.cloned("alone", &[]).ctx(&QUESTION);
    let commands: [&[&str]; 6] =
        [&["index"], &QUESTION, &["index", "--at=HEAD~1"], &["index"], &["index", "--clear"], &QUESTION];
    for _ in 0..2 {
        let children = commands.map(|command| {
            repo.ctx_command(command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        });
        let outputs = children.map(|child| Outcome::from(child.wait_with_output().unwrap()).success());
        assert_eq!([&outputs[1], &outputs[5], &repo.ctx(&QUESTION)], [&expected; 3]);
    }
}

#[test]
fn a_kill_during_indexing_leaves_nothing_wrong() {
    let repo = large_shop();
    let expected = repo.cloned("alone", &[]).ctx(&QUESTION);
    let cache = repo.path.join(".git/ctx/cache");
    // The first file to appear is the lock, and the second is the layer that is being written.
    for files in [1, 2] {
        let is_killed = |_: &usize| {
            let _ = fs::remove_dir_all(&cache);
            let mut child = repo.ctx_command(&["index"]).stdout(Stdio::null()).spawn().unwrap();
            while fs::read_dir(&cache).map_or(0, Iterator::count) < files
                && child.try_wait().unwrap().is_none()
            {
                std::thread::yield_now();
            }
            child.kill().unwrap();
            !child.wait().unwrap().success() && repo.layers().is_empty()
        };
        // A busy machine may let it finish first.
        assert!((0..50).find(is_killed).is_some(), "it was never killed before it had published its layer");
        assert_eq!(repo.ctx(&QUESTION), expected);
    }
}

#[test]
fn a_truncated_or_altered_layer_is_rebuilt() {
    let repo = Repo::shop();
    repo.ctx(&["index"]);
    repo.commit_files("//- shop/cart.py\ndef retry_cart(): pass");
    let expected = repo.ctx(&QUESTION);
    let layers: Vec<_> = repo.layers().into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
    assert_eq!(layers.len(), 2);
    for (bytes, path) in &layers {
        for at in (0..6).map(|step| (bytes.len() - 1) * step / 5) {
            let mut flipped = bytes.clone();
            flipped[at] ^= 0xFF;
            for damaged in [&bytes[..at], &flipped] {
                repo.ctx(&["index", "--clear"]);
                layers.iter().for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
                fs::write(path, damaged).unwrap();
                assert_eq!(repo.ctx(&QUESTION), expected, "byte {at} of {}", path.display());
            }
        }
    }
}

#[test]
fn without_a_writable_git_directory_the_users_cache_and_then_memory_serve() {
    let repo = Repo::shop();
    let expected = repo.cloned("writable", &[]).ctx(&QUESTION);
    // A file in the directory's place stops root too, which permissions would not.
    repo.write(".git/ctx", "");
    assert_eq!(repo.ctx(&QUESTION), expected);
    assert_eq!(work(&repo), (0, 0));

    fs::remove_dir_all(repo.home()).unwrap();
    fs::write(repo.home(), "").unwrap();
    assert_eq!(repo.ctx(&QUESTION), expected);
    assert!(repo.json(&["index"])["cache_directory"].is_null());
}

#[test]
fn unused_layers_go_once_the_cache_is_over_its_size() {
    let repo = Repo::shop();
    repo.git(&["config", "ctx.cacheSize", "1k"]);
    for number in 0..4 {
        repo.commit_files(&format!("//- shop/cart.py\ndef total{number}(): pass"));
        assert_eq!(repo.json(&["symbols", "search", &format!("total{number}")])["total"], 1);
    }
    assert_eq!(repo.layers().len(), 2);
}

#[test]
fn clearing_deletes_the_layers_and_nothing_beside_them() {
    let repo = Repo::shop();
    let bytes = repo.json(&["index"])["cache_bytes"].clone();
    repo.write(".git/ctx/proof/kept", "");
    assert_eq!(repo.json(&["index", "--clear"])["freed_bytes"], bytes);
    assert!(repo.layers().is_empty() && repo.path.join(".git/ctx/proof/kept").exists());
}
