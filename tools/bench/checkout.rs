//! Gets the repositories that jobs name.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use hlslc_jobs::Job;

/// Checks out each repository that `sources` lacks, at the commit of its jobs. A folder that is there is left as it is.
pub fn missing(jobs: &[Job], sources: &Path) -> Result<()> {
    let named = jobs.iter().filter_map(|job| Some((job.folder(sources), job.repo.as_ref()?, job.commit.as_ref()?)));
    for (folder, repo, commit) in named.collect::<BTreeSet<_>>() {
        if !folder.exists() {
            eprintln!("fetching {repo} into {}", folder.display());
            let advice = "`--sources` names your own checkouts, and `--own-shaders` needs none";
            fetch(&format!("https://github.com/{repo}"), commit, &folder)
                .with_context(|| format!("cannot fetch {repo}; {advice}"))?;
        }
    }
    Ok(())
}

/// The folder appears only when it is whole, so that a fetch which was cut short is made again.
fn fetch(url: &str, commit: &str, folder: &Path) -> Result<()> {
    let parent = folder.parent().context("the folder has no parent")?;
    fs::create_dir_all(parent)?;
    let partial = tempfile::tempdir_in(parent)?;
    let steps: [&[&str]; 3] = [
        &["init", "--quiet"],
        &["fetch", "--quiet", "--depth=1", "--", url, commit],
        &["checkout", "--quiet", "FETCH_HEAD"],
    ];
    for arguments in steps {
        // No shader is kept in Git's large file storage, but gigabytes of assets are.
        let mut git = Command::new("git");
        git.args(arguments).current_dir(&partial).env("GIT_LFS_SKIP_SMUDGE", "1");
        ensure!(git.status().context("cannot run git")?.success(), "`git {}` failed", arguments[0]);
    }
    Ok(fs::rename(&partial, folder)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs git; `./x test` runs it"]
    fn a_folder_appears_only_with_the_named_commit() {
        let scratch = tempfile::tempdir().unwrap();
        let origin = scratch.path().join("origin");
        let git = |words: &str| {
            let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
            let output =
                Command::new("git").args(identity).args(words.split(' ')).current_dir(&origin).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        fs::create_dir(&origin).unwrap();
        git("init");
        for text in ["wanted", "later"] {
            fs::write(origin.join("a.hlsl"), text).unwrap();
            git("add a.hlsl");
            git("commit -m change");
        }

        let url = origin.to_str().unwrap();
        let folder = scratch.path().join("sources/owner+name");
        assert!(fetch(url, &"1".repeat(40), &folder).is_err());
        assert!(!folder.exists());
        fetch(url, git("rev-parse HEAD~").trim(), &folder).unwrap();
        assert_eq!(fs::read_to_string(folder.join("a.hlsl")).unwrap(), "wanted");
    }
}
