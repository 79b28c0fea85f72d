//! ROS 2's SQLite bags.

use super::messages::Kind;
use super::store::{Listing, Place, Store};
use crate::Problem;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use std::path::Path;

pub const MAGIC: &[u8; 13] = b"SQLite format";

pub struct Sqlite {
    database: Connection,
    message: Vec<u8>,
}

impl Sqlite {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let path = std::path::absolute(path)?;
        let escaped = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}"));
        // Unless a log holds its last messages, nothing is locked or written beside it.
        let mut log = path.clone().into_os_string();
        log.push("-wal");
        let address = format!(
            "file:{}?immutable={}",
            escaped.collect::<String>(),
            u8::from(!Path::new(&log).exists())
        );
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
            | OpenFlags::SQLITE_OPEN_URI
            | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let database = Connection::open_with_flags(address, flags)?;
        // A view in a table's place could compute without end.
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        Ok(Self { database, message: Vec::new() })
    }
}

impl Store for Sqlite {
    fn list(&mut self) -> Result<Listing, Problem> {
        let mut listing = Listing::default();
        let mut query = self.database.prepare("SELECT id, name, type FROM topics LIMIT 65536")?;
        let mut topics = query.query([])?;
        while let Some(row) = topics.next()? {
            let topic = (row.get(1)?, Kind::of(&row.get::<_, String>(2)?));
            listing.topics.insert(row.get::<_, i64>(0)?.cast_unsigned(), topic);
        }
        let mut query = self.database.prepare("SELECT topic_id, timestamp, rowid FROM messages")?;
        let mut messages = query.query([])?;
        while let Some(row) = messages.next()? {
            let column = |column| row.get::<_, i64>(column).map(i64::cast_unsigned);
            listing.push(column(0)?, Place { time: column(1)?, chunk: 0, offset: column(2)? })?;
        }
        Ok(listing)
    }

    fn message(&mut self, place: Place) -> Result<(&[u8], bool), Problem> {
        let query = "SELECT data FROM messages WHERE rowid = ?";
        self.database.query_row(query, [place.offset.cast_signed()], |row| {
            row.get_ref(0)?.as_blob()?.clone_into(&mut self.message);
            Ok(())
        })?;
        Ok((&self.message, false))
    }
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        Self::Invalid(format!("damaged, or no ROS 2 bag: {}", printable::name(error.to_string())))
    }
}
