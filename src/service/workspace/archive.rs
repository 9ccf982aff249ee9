//! Zip files in and out.

use std::io::Write;

use miniz_oxide::{deflate, inflate};
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipArchiveWriter, ZipSliceArchive};

use super::import::Import;
use crate::source::FileMap;

/// A zip whose directory has passed the import's limits. Entries are read one at a time, to show progress.
pub struct Archive {
    zip: ZipSliceArchive<Vec<u8>>,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    path: String,
    deflated: bool,
    size: usize,
    checksum: u32,
    place: ZipArchiveEntryWayfinder,
}

impl Archive {
    pub fn open(bytes: Vec<u8>, import: &mut Import) -> Result<Self, String> {
        let damaged = |_| String::from("The zip file is damaged or cut short.");
        let zip = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let mut entries = Vec::new();
        let mut records = zip.entries();
        while let Some(record) = records.next_entry().map_err(damaged)? {
            let path = String::from_utf8_lossy(record.file_path().as_bytes()).into_owned();
            let size = record.uncompressed_size_hint();
            let method = record.compression_method();
            if record.is_dir() || !import.admits(&path, size)? {
                continue;
            }
            let deflated = method == CompressionMethod::DEFLATE;
            if record.flags().is_encrypted() {
                import.skip(&path, "is encrypted");
            } else if record.mode().is_symlink() {
                import.skip(&path, "is a symbolic link");
            } else if !deflated && method != CompressionMethod::STORE {
                import.skip(&path, "is compressed with a method other than Deflate");
            } else {
                let size = size as usize;
                entries.push(Entry { path, deflated, size, checksum: record.crc32(), place: record.wayfinder() });
            }
        }
        Ok(Self { zip, entries })
    }

    pub fn read(&self, entry: &Entry, import: &mut Import) {
        // The declared size has been counted against the limits, so an entry gets no more room than that.
        let bytes = match self.zip.get_entry(entry.place) {
            Ok(stored) if entry.deflated => inflate::decompress_to_vec_with_limit(stored.data(), entry.size).ok(),
            Ok(stored) => stored.data().get(..entry.size).map(Vec::from),
            Err(_) => None,
        };
        match bytes.filter(|bytes| rawzip::crc32(bytes) == entry.checksum) {
            Some(bytes) => import.add(&entry.path, &bytes),
            None => import.skip(&entry.path, "is damaged"),
        }
    }
}

/// Everything goes inside `folder`.
pub fn write(folder: &str, files: &FileMap) -> Result<Vec<u8>, rawzip::Error> {
    const LEVEL: u8 = 6;
    write_packed(folder, files, CompressionMethod::DEFLATE, |bytes| deflate::compress_to_vec(bytes, LEVEL))
}

/// For the page, which then needs no compressor, when its worker has failed.
pub fn write_uncompressed(folder: &str, files: &FileMap) -> Result<Vec<u8>, rawzip::Error> {
    write_packed(folder, files, CompressionMethod::STORE, <[u8]>::to_vec)
}

fn write_packed(
    folder: &str,
    files: &FileMap,
    method: CompressionMethod,
    pack: fn(&[u8]) -> Vec<u8>,
) -> Result<Vec<u8>, rawzip::Error> {
    let mut zip = ZipArchiveWriter::new(Vec::new());
    for (path, text) in files {
        let path = format!("{folder}/{path}");
        let (mut entry, config) = zip.new_file(path.as_str()).compression_method(method).start()?;
        let mut measured = config.wrap(std::io::sink());
        measured.write_all(text.as_bytes())?;
        entry.write_all(&pack(text.as_bytes()))?;
        entry.finish(measured.finish()?.1)?;
    }
    zip.finish()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::service::workspace::import::Imported;
    use crate::source::file_map;

    pub fn read(bytes: Vec<u8>) -> Result<Imported, String> {
        let mut import = Import::default();
        let archive = Archive::open(bytes, &mut import)?;
        archive.entries.iter().for_each(|entry| archive.read(entry, &mut import));
        import.finish()
    }

    #[test]
    fn reads_back_what_it_writes() {
        let files = file_map(&[("env/é.yaml", "a: 1\r\n"), ("env/empty", "")]);
        assert_eq!(read(write("shop", &files).unwrap()).unwrap().files, files);
        assert_eq!(read(write_uncompressed("shop", &files).unwrap()).unwrap().files, files);
    }

    #[test]
    fn an_entry_cannot_escape() {
        let mut bytes = write("XX", &file_map(&[("a.yaml", "a")])).unwrap();
        while let Some(at) = bytes.windows(3).position(|window| window == b"XX/") {
            bytes[at..at + 2].copy_from_slice(b"..");
        }
        assert_eq!(read(bytes).unwrap_err(), "Left out: `../a.yaml` leads outside the workspace.");
    }

    #[test]
    fn an_entry_cannot_outgrow_its_declared_size() {
        let mut bytes = write("a", &file_map(&[("b", &"x".repeat(100_000))])).unwrap();
        let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
        bytes[directory + 24..directory + 28].copy_from_slice(&10u32.to_le_bytes());
        assert_eq!(read(bytes).unwrap_err(), "Left out: `a/b` is damaged.");
    }

    #[test]
    fn no_prefix_of_a_zip_is_taken_for_all_of_it() {
        let bytes = write("a", &file_map(&[("b", "b"), ("c", "c")])).unwrap();
        (0..bytes.len()).for_each(|length| assert!(read(bytes[..length].to_vec()).is_err()));
    }
}
