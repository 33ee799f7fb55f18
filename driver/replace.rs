//! Gives a finished file its name. On Windows, that must get past programs that have either file open.

use std::path::Path;
use std::time::Duration;
use std::{fs, io, thread};

use tempfile::TempPath;

/// A virus scanner or an indexer lets go of a file within moments.
const PAUSE: Duration = Duration::from_millis(20);
const PAUSES_BEFORE_OVERWRITING: u32 = 5;
const MOST_PAUSES: u32 = 150;

const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;

/// Puts `temporary` in the place of `target`.
pub(super) fn replace(mut temporary: TempPath, target: &Path) -> io::Result<()> {
    for pauses in 0..MOST_PAUSES {
        // Unlike `TempPath::persist`, this takes long paths, and replaces a file whose readers allow that.
        match fs::rename(&temporary, target) {
            Ok(()) => {
                temporary.disable_cleanup(true);
                return Ok(());
            }
            Err(error) if !may_be_in_use(&error, target) => return Err(error),
            Err(_) => {}
        }
        if pauses >= PAUSES_BEFORE_OVERWRITING {
            match overwrite(&temporary, target) {
                Err(error) if error.kind() == io::ErrorKind::NotFound || may_be_in_use(&error, target) => {}
                outcome => return outcome,
            }
        }
        thread::sleep(PAUSE);
    }
    Err(io::Error::new(io::ErrorKind::ResourceBusy, "another program has it open, or access to it is denied"))
}

fn may_be_in_use(error: &io::Error, target: &Path) -> bool {
    let is_read_only = || fs::metadata(target).is_ok_and(|metadata| metadata.permissions().readonly());
    cfg!(windows)
        && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
        && !is_read_only()
}

/// A game that has a file open with `fopen` lets others write to it, as DXC does, but not replace it.
fn overwrite(source: &Path, target: &Path) -> io::Result<()> {
    let bytes = fs::read(source)?;
    let mut file = fs::File::options().write(true).open(target)?;
    // A full disk, or a mapping that forbids another size, then fails before anything has changed.
    file.set_len(bytes.len() as u64)?;
    io::Write::write_all(&mut file, &bytes)
}
