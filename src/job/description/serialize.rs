//! A job as a map of keys, in any serde format.
//!
//! Each key and value is checked as it is parsed, so that an error can name its line.

use std::ffi::OsStr;
use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use serde_json::{Map, Value};

use crate::job::description::Job;
use crate::job::keys::{self, Key, Setter, words};
use crate::tileset::file::{VERSION, Version};

/// Whole numbers beyond this are written as text, since JavaScript would round them.
const MAX_EXACT: u64 = 1 << 53;

impl Serialize for Job {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = Map::from_iter([("version".into(), VERSION.into())]);
        for (key, values) in self.entries() {
            let values = values.iter().map(|value| typed(key, value).map_err(ser::Error::custom));
            let mut values = values.collect::<Result<Vec<_>, _>>()?;
            map.insert(key.name.into(), if key.repeats { values.into() } else { values.remove(0) });
        }
        map.serialize(serializer)
    }
}

/// A value as a job file holds it: `true`, a whole number or text.
fn typed(key: &Key, value: &OsStr) -> Result<Value, String> {
    let text = value.to_str().ok_or(format!("the name {value:?} is not UTF-8; rename the file"))?;
    let number = text.parse::<u64>().ok();
    let number = number.filter(|&number| number <= MAX_EXACT && number.to_string() == text);
    Ok(match (key.setter, number) {
        (Setter::Switch(_), _) => true.into(),
        (Setter::Text(_), Some(number)) if !key.repeats => number.into(),
        _ => text.into(),
    })
}

impl<'de> Deserialize<'de> for Job {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries)
    }
}

struct Entries;

impl<'de> de::Visitor<'de> for Entries {
    type Value = Job;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a job's keys and their values")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Job, A::Error> {
        let (mut job, mut seen) = (Job::new(), Vec::new());
        while let Some(name) = map.next_key_seed(Names(&mut seen))? {
            match name {
                Name::Version => _ = map.next_value::<Version>()?,
                Name::Schema => _ = map.next_value::<IgnoredAny>()?,
                Name::Key(key) => {
                    map.next_value_seed(Values { job: &mut job, key, takes_list: key.repeats })?;
                }
            }
        }
        Ok(job)
    }
}

enum Name {
    Version,
    /// `$schema`, which only editors read.
    Schema,
    Key(&'static Key),
}

/// Reads the name of a key, and refuses one that is among those met so far.
struct Names<'a>(&'a mut Vec<&'static str>);

impl<'de> DeserializeSeed<'de> for Names<'_> {
    type Value = Name;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Name, D::Error> {
        let key = match String::deserialize(deserializer)?.as_str() {
            "version" => return Ok(Name::Version),
            "$schema" => return Ok(Name::Schema),
            name => keys::find(name).map_err(de::Error::custom)?,
        };
        if self.0.contains(&key.name) {
            return Err(de::Error::custom(format!("{} is given twice; keep one", key.name)));
        }
        self.0.push(key.name);
        Ok(Name::Key(key))
    }
}

/// Adds what is written for one key to the job.
struct Values<'a> {
    job: &'a mut Job,
    key: &'static Key,
    takes_list: bool,
}

impl Values<'_> {
    fn number<E: de::Error>(self, number: impl ToString, found: de::Unexpected) -> Result<(), E> {
        match self.key.setter {
            Setter::Text(_) => de::Visitor::visit_str(self, &number.to_string()),
            _ => Err(E::invalid_type(found, &self)),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Values<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Values<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Key { name, placeholder, setter, .. } = self.key;
        match setter {
            Setter::Switch(_) => write!(f, "{name} as true or false"),
            _ if self.takes_list => write!(f, "{name} as [\"{placeholder}\"]"),
            _ => write!(f, "{name} as \"{placeholder}\""),
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.job.add(self.key, text.as_ref()).map_err(E::custom)
    }

    fn visit_bool<E: de::Error>(self, on: bool) -> Result<(), E> {
        match self.key.bare {
            Some(_) => self.visit_str(&on.to_string()),
            None => Err(E::invalid_type(de::Unexpected::Bool(on), &self)),
        }
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.number(number, de::Unexpected::Unsigned(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.number(number, de::Unexpected::Signed(number))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        // A parser has already rounded such a number, and a seed must be exact.
        if number.abs() > MAX_EXACT as f64 {
            return Err(E::invalid_value(de::Unexpected::Float(number), &self));
        }
        self.number(number, de::Unexpected::Float(number))
    }

    /// Scripts write `null` for what they leave out.
    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if !self.takes_list {
            return Err(de::Error::invalid_type(de::Unexpected::Other("list"), &self));
        }
        let Self { job, key, .. } = self;
        if key.words() > 1 {
            return add_words(job, key, items);
        }
        while items.next_element_seed(Values { job, key, takes_list: false })?.is_some() {}
        Ok(())
    }
}

/// An item in the list of a key that takes several words.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a text, a whole number, or a list of those")]
enum Item {
    Word(Word),
    Words(Vec<Word>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Word {
    Text(String),
    Number(i64),
}

impl From<Word> for String {
    fn from(word: Word) -> Self {
        match word {
            Word::Text(text) => text,
            Word::Number(number) => number.to_string(),
        }
    }
}

/// Takes `["a b 1..9"]`, `[["a", "b", "1..9"]]` and `["a", "b", "1..9"]` alike.
fn add_words<'de, A: de::SeqAccess<'de>>(
    job: &mut Job,
    key: &Key,
    mut items: A,
) -> Result<(), A::Error> {
    let mut add = |text: String| job.add(key, text.as_ref()).map_err(de::Error::custom);
    let mut loose = Vec::new();
    while let Some(item) = items.next_element()? {
        match item {
            Item::Words(list) => {
                add(words::join(&Vec::from_iter(list.into_iter().map(String::from))))?
            }
            Item::Word(Word::Text(text)) if words::split(&text).len() >= key.words() => add(text)?,
            Item::Word(word) => loose.push(String::from(word)),
        }
    }
    loose.chunks(key.words()).try_for_each(|list| add(words::join(list)))
}
