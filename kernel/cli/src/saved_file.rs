use std::{
    fs::File,
    io::{BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result, ensure};
use tempfile::NamedTempFile;

/// A file that appears whole or not at all, and that only its owner may read.
pub struct SavedFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

impl SavedFile {
    pub fn create(path: &Path) -> Result<Self> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        ensure!(path.is_file() || !path.exists(), "cannot write {}: it is not a file", path.display());
        let mut start = [0; 6];
        File::open(&path).and_then(|mut file| file.read_exact(&mut start)).ok();
        ensure!(&start != b"SQLite", "cannot write {}: it is a database", path.display());
        let draft =
            NamedTempFile::new_in(path.parent().unwrap_or(&path)).map_err(|error| std::io::Error::from(error.kind()));
        Ok(Self { draft: BufWriter::new(draft.with_context(|| format!("cannot write {}", path.display()))?), path })
    }

    pub fn writer(&mut self) -> &mut (dyn Write + Send) {
        &mut self.draft
    }

    pub fn keep(self) -> Result<()> {
        let keep = || {
            let draft = self.draft.into_inner()?;
            draft.as_file().sync_all()?;
            anyhow::Ok(draft.persist(&self.path).map(drop)?)
        };
        keep().with_context(|| format!("cannot write {}", self.path.display()))
    }
}
