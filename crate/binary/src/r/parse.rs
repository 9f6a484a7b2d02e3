//! R's serialization format, versions 2 and 3, as "Serialization Formats" in the manual R Internals describes it.
//!
//! Functions, byte code and pointers are stepped over.

use std::rc::Rc;

use setwise_data::limits;
use setwise_report::{Error, Result};

use super::{
    input::{Input, damaged},
    object::{Document, Named, Object, Value},
};

/// Objects nest no deeper than this, so that reading and dropping them cannot exhaust the stack.
const DEEPEST: usize = 200;

/// The types of items.
mod kind {
    pub const SYMBOL: u8 = 1;
    pub const PAIRLIST: u8 = 2;
    pub const CLOSURE: u8 = 3;
    pub const ENVIRONMENT: u8 = 4;
    pub const PROMISE: u8 = 5;
    pub const CALL: u8 = 6;
    pub const SPECIAL: u8 = 7;
    pub const BUILTIN: u8 = 8;
    pub const STRING: u8 = 9;
    pub const LOGICAL: u8 = 10;
    pub const INTEGER: u8 = 13;
    pub const REAL: u8 = 14;
    pub const COMPLEX: u8 = 15;
    pub const CHARACTER: u8 = 16;
    pub const DOTS: u8 = 17;
    pub const LIST: u8 = 19;
    pub const EXPRESSION: u8 = 20;
    pub const BYTE_CODE: u8 = 21;
    pub const POINTER: u8 = 22;
    pub const WEAK_REFERENCE: u8 = 23;
    pub const RAW: u8 = 24;
    pub const S4: u8 = 25;
    pub const ALTREP: u8 = 238;
    pub const PAIRLIST_WITH_ATTRIBUTES: u8 = 239;
    pub const CALL_WITH_ATTRIBUTES: u8 = 240;
    pub const BASE_ENVIRONMENT: u8 = 241;
    pub const EMPTY_ENVIRONMENT: u8 = 242;
    pub const REPEAT: u8 = 243;
    pub const TO_BE_REPEATED: u8 = 244;
    pub const PERSISTENT: u8 = 247;
    pub const NAMESPACE: u8 = 249;
    pub const BASE_NAMESPACE: u8 = 250;
    pub const NULL: u8 = 254;
    pub const REFERENCE: u8 = 255;
}

/// The word that starts an item.
#[derive(Clone, Copy)]
struct Flags(u32);

impl Flags {
    fn kind(self) -> u8 {
        self.0 as u8
    }

    fn is_pair(self) -> bool {
        matches!(self.kind(), kind::PAIRLIST | kind::CLOSURE | kind::PROMISE | kind::CALL | kind::DOTS)
    }

    fn has_attributes(self) -> bool {
        self.0 & 1 << 9 != 0
    }

    fn has_tag(self) -> bool {
        self.0 & 1 << 10 != 0
    }

    fn is_latin1(self) -> bool {
        self.0 & 1 << 14 != 0
    }
}

/// An item that later ones may refer to by number.
enum Shared {
    Symbol(Rc<str>),
    Environment(usize),
    Other,
}

struct Parser {
    input: Input,
    shared: Vec<Shared>,
    environments: Vec<Named>,
    depth: usize,
    no_name: Rc<str>,
}

pub(super) fn document(mut input: Input) -> Result<Document> {
    let mut format = input.array()?;
    let is_workspace = format == *b"RD" && matches!(input.array()?, [b'X', _, b'\n']);
    if is_workspace {
        format = input.array()?;
    }
    if format != *b"X\n" {
        return Err(Error::new("The file is an archive, not a table.", "Unpack it, and give the files inside."));
    }
    let version = input.integer()?;
    let _versions_of_r: [u8; 8] = input.array()?;
    let mut parser = Parser { input, shared: Vec::new(), environments: Vec::new(), depth: 0, no_name: "".into() };
    match version {
        2 => {}
        3 => parser.skip::<1>()?, // The name of the writer's encoding.
        _ => return Err(damaged(format!("its format has the unknown version {version}"))),
    }
    let object = parser.item()?;
    parser.input.finish()?;
    let objects = if is_workspace { pairs(object) } else { vec![(parser.no_name, object)] };
    Ok(Document { objects, environments: parser.environments })
}

fn pairs(object: Object) -> Named {
    if let Value::Pairlist(pairs) = object.value { pairs } else { Vec::new() }
}

impl Parser {
    fn flags(&mut self) -> Result<Flags> {
        self.input.array().map(u32::from_be_bytes).map(Flags)
    }

    fn item(&mut self) -> Result<Object> {
        let flags = self.flags()?;
        self.nested(|parser| parser.item_after(flags))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST {
            let cause = format!("The R file has objects nested more than {DEEPEST} deep.");
            return Err(Error::new(cause, "Save the matrix or the experiment by itself, with saveRDS()."));
        }
        self.input.charge(size_of::<Object>() as u64)?;
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn item_after(&mut self, flags: Flags) -> Result<Object> {
        let value = match flags.kind() {
            _ if flags.is_pair() => return self.pairlist(flags),
            kind::NULL => return Ok(Object::default()),
            kind::REFERENCE => return self.reference(flags).map(Object::from),
            kind::ALTREP => return self.altrep(),
            kind::ENVIRONMENT => return self.environment(),
            kind::BASE_ENVIRONMENT | kind::EMPTY_ENVIRONMENT | kind::BASE_NAMESPACE..kind::NULL => {
                return Ok(Value::Other("environment").into());
            }
            kind::LIST | kind::EXPRESSION => Value::List(self.several(Self::item)?),
            _ => self.leaf(flags)?,
        };
        Ok(Object { value, attributes: self.attributes(flags)? })
    }

    fn leaf(&mut self, flags: Flags) -> Result<Value> {
        Ok(match flags.kind() {
            kind::SYMBOL => {
                let name: Rc<str> = self.string()?.unwrap_or_default().into();
                self.shared.push(Shared::Symbol(Rc::clone(&name)));
                Value::Symbol(name)
            }
            kind::LOGICAL => Value::Logical(self.vector(i32::from_be_bytes)?),
            kind::INTEGER => Value::Integer(self.vector(i32::from_be_bytes)?),
            kind::REAL => Value::Real(self.vector(f64::from_be_bytes)?),
            kind::CHARACTER => Value::Character(self.several(Self::string)?),
            kind::STRING => Value::Character(vec![self.string_after(flags)?]),
            kind::COMPLEX => self.skip::<16>().map(|()| Value::Other("complex"))?,
            kind::RAW => self.skip::<1>().map(|()| Value::Other("raw"))?,
            kind::SPECIAL | kind::BUILTIN => self.skip::<1>().map(|()| Value::Other("function"))?,
            kind::S4 => Value::Other("S4"),
            kind::PERSISTENT..=kind::NAMESPACE => {
                self.input.integer()?;
                self.several(Self::string)?;
                self.shared.push(Shared::Other);
                Value::Other("environment")
            }
            kind::POINTER | kind::WEAK_REFERENCE => {
                self.shared.push(Shared::Other);
                if flags.kind() == kind::POINTER {
                    self.item().and_then(|_| self.item())?;
                }
                Value::Other("pointer")
            }
            kind::BYTE_CODE => {
                self.input.integer().and_then(|_| self.skip_byte_code()).map(|()| Value::Other("code"))?
            }
            unknown => return Err(damaged(format!("it has an item of the unknown type {unknown}"))),
        })
    }

    fn attributes(&mut self, flags: Flags) -> Result<Named> {
        Ok(if flags.has_attributes() { pairs(self.item()?) } else { Vec::new() })
    }

    fn vector<const N: usize, T>(&mut self, read: impl Fn([u8; N]) -> T) -> Result<Vec<T>> {
        let length = self.input.length()?;
        self.input.items(length, read)
    }

    fn skip<const N: usize>(&mut self) -> Result<()> {
        self.vector(|_: [u8; N]| ()).map(|_| ())
    }

    fn several<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let length = self.input.length()?;
        limits::CELLS.check(length as u64)?;
        (0..length).map(|_| read(self)).collect()
    }

    fn string(&mut self) -> Result<Option<String>> {
        let flags = self.flags()?;
        if flags.kind() == kind::STRING { self.string_after(flags) } else { Err(damaged("a string is expected")) }
    }

    fn string_after(&mut self, flags: Flags) -> Result<Option<String>> {
        let Ok(length) = usize::try_from(self.input.integer()?) else { return Ok(None) };
        limits::LINE.check(length as u64)?;
        let bytes = self.input.items(length, |[byte]| byte)?;
        let latin1 = |bytes: &[u8]| bytes.iter().map(|&byte| char::from(byte)).collect();
        Ok(Some(if flags.is_latin1() {
            latin1(&bytes)
        } else {
            String::from_utf8(bytes).unwrap_or_else(|error| latin1(error.as_bytes()))
        }))
    }

    fn reference(&mut self, flags: Flags) -> Result<Value> {
        let number = if flags.0 >> 8 == 0 { self.flags()?.0 } else { flags.0 >> 8 };
        match self.shared.get((number as usize).wrapping_sub(1)) {
            Some(Shared::Symbol(name)) => Ok(Value::Symbol(Rc::clone(name))),
            Some(&Shared::Environment(index)) => Ok(Value::Environment(index)),
            Some(Shared::Other) => Ok(Value::Other("environment")),
            None => Err(damaged("it refers to an item that it does not have")),
        }
    }

    /// A chain of pairs. If it ends in something other than NULL, that is its last element.
    fn pairlist(&mut self, first: Flags) -> Result<Object> {
        let mut elements = Vec::new();
        let mut attributes = None;
        let mut flags = first;
        while flags.is_pair() {
            attributes.get_or_insert(self.attributes(flags)?);
            let tag = flags.has_tag().then(|| self.item()).transpose()?.map(|tag| tag.value);
            let name = if let Some(Value::Symbol(name)) = tag { name } else { Rc::clone(&self.no_name) };
            elements.push((name, self.item()?));
            flags = self.flags()?;
        }
        if flags.kind() != kind::NULL {
            elements.push((Rc::clone(&self.no_name), self.nested(|parser| parser.item_after(flags))?));
        }
        let value = match first.kind() {
            kind::PAIRLIST => Value::Pairlist(elements),
            kind::CLOSURE => Value::Other("function"),
            _ => Value::Other("call"),
        };
        Ok(Object { value, attributes: attributes.unwrap_or_default() })
    }

    fn environment(&mut self) -> Result<Object> {
        let index = self.environments.len();
        self.environments.push(Vec::new());
        self.shared.push(Shared::Environment(index));
        let _is_locked = self.input.integer()?;
        let _parent = self.item()?;
        let mut variables = pairs(self.item()?);
        if let Value::List(hash_table) = self.item()?.value {
            variables.extend(hash_table.into_iter().flat_map(pairs));
        }
        self.environments[index] = variables;
        Ok(Object { value: Value::Environment(index), attributes: pairs(self.item()?) })
    }

    /// A vector that R keeps in a compact form, such as `1:10`.
    fn altrep(&mut self) -> Result<Object> {
        let class = pairs(self.item()?).into_iter().next().map(|(_, class)| class.value);
        let Some(Value::Symbol(class)) = class else { return Err(damaged("a compact vector has no class")) };
        let state = self.item()?;
        let attributes = pairs(self.item()?);
        let content = |state: Object| pairs(state).into_iter().next().unwrap_or_default().1;
        let value = match &*class {
            "compact_intseq" | "compact_realseq" if state.len() == 3 => {
                let [length, first, step] = [0, 1, 2].map(|index| state.number(index));
                limits::DENSE_VALUES.check(length as u64)?;
                self.input.charge(8 * length as u64)?;
                let values = (0..length as usize).map(|index| first + step * index as f64);
                match &*class {
                    "compact_intseq" => Value::Integer(values.map(|value| value as i32).collect()),
                    _ => Value::Real(values.collect()),
                }
            }
            "deferred_string" => {
                let numbers = Object::from(content(state).value);
                limits::ROWS.check(numbers.len() as u64)?;
                Value::Character((0..numbers.len()).map(|index| numbers.text(index)).collect())
            }
            class if class.starts_with("wrap_") => content(state).value,
            _ => Value::Other("vector of another package"),
        };
        Ok(Object { value, attributes })
    }

    /// Compiled code is its instructions, then its constants.
    fn skip_byte_code(&mut self) -> Result<()> {
        self.item()?;
        let skip_constant = |parser: &mut Self| match parser.flags()?.kind() {
            kind::BYTE_CODE => parser.nested(Self::skip_byte_code),
            kind => parser.skip_constant(kind),
        };
        self.several(skip_constant).map(|_| ())
    }

    /// Calls among the constants are written in a way of their own, which keeps their shared parts.
    fn skip_constant(&mut self, mut kind: u8) -> Result<()> {
        loop {
            if kind == kind::TO_BE_REPEATED {
                kind = self.input.integer().and_then(|_| self.flags())?.kind();
            }
            match kind {
                kind::REPEAT => return self.input.integer().map(|_| ()),
                kind::CALL_WITH_ATTRIBUTES | kind::PAIRLIST_WITH_ATTRIBUTES => drop(self.item()?),
                kind::CALL | kind::PAIRLIST => {}
                _ => return self.item().map(|_| ()),
            }
            let _tag = self.item()?;
            let head = self.flags()?.kind();
            self.nested(|parser| parser.skip_constant(head))?;
            kind = self.flags()?.kind();
        }
    }
}
