//! A tool is one object: a name, a schema, and either an answer or a proposed change.

mod change;
mod param;

use std::fmt;

use anyhow::{Result, bail};
use jiff::ZonedDateTime;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use self::change::AnyChange;
pub use self::change::{Applied, Change, Effect};
use self::param::Arguments;
pub use self::param::Param;
use crate::{Chat, Kind, Member, Reader, Rich, Role, Text, say};

/// Who is asking, where and when, with read-only access to the store.
pub struct Ask<'a> {
    pub db: &'a Reader<'a>,
    pub member: &'a Member,
    pub chat: Chat,
    /// When the member spoke, in their zone.
    pub now: ZonedDateTime,
    /// The kind of the arguments: outside if the model had read outside text when it wrote them.
    pub kind: Kind,
    /// What the member typed in this turn.
    pub words: &'a str,
    /// Whether a standing job is asking in the member's name.
    pub unattended: bool,
}

impl Ask<'_> {
    /// An argument as one line of text of the right kind, refused if it is blank or over `most`.
    pub fn line(&self, name: &str, raw: &str, most: usize) -> Result<Text> {
        let text = Text::line(self.kind, raw);
        if text.is_empty() {
            bail!(Problem::new(format!("The {name} is empty.")));
        }
        if text.as_str().chars().count() > most {
            bail!(Problem(say!("too-long", most = most)));
        }
        Ok(text)
    }

    /// After outside text a child's card goes to an adult, so a change that shows something `private` is refused.
    pub fn keep_with_member(&self, private: bool) -> Result<()> {
        if private && self.kind == Kind::Outside && self.member.role < Role::Adult {
            bail!(Problem::new("Ask the member to say this in their own words, in a new message."));
        }
        Ok(())
    }
}

/// A reason why something cannot be done as asked, for the model or the member to act on. Any other
/// error is the program's own fault, and goes to the log.
#[derive(Debug)]
pub struct Problem(pub Rich);

impl Problem {
    pub fn new(reason: impl Into<Rich>) -> Self {
        Self(reason.into())
    }

    /// Separates a problem from the other errors.
    pub fn sift<T>(outcome: Result<T>) -> Result<Result<T, Rich>> {
        match outcome {
            Ok(value) => Ok(Ok(value)),
            Err(error) => Ok(Err(error.downcast::<Self>()?.0)),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.plain().as_str())
    }
}

impl std::error::Error for Problem {}

pub(crate) enum Outcome {
    Answer(Rich),
    Propose(Vec<Box<dyn AnyChange>>),
}

type Run = dyn Fn(&Ask, Value) -> Result<Outcome> + Send + Sync;
type Decode = fn(&Value) -> Result<Box<dyn AnyChange>>;

pub struct Tool {
    pub name: String,
    pub description: String,
    arguments: Arguments,
    run: Box<Run>,
    pub(crate) decode: Decode,
    pub(crate) is_slow: bool,
}

impl Tool {
    /// A tool that answers from the store. It is given no way to write.
    pub fn reading<A: DeserializeOwned>(
        name: &str,
        description: &str,
        params: impl Into<Vec<Param>>,
        answer: impl Fn(&Ask, A) -> Result<Rich> + Send + Sync + 'static,
    ) -> Self {
        let run = move |ask: &Ask, arguments| Ok(Outcome::Answer(answer(ask, typed(arguments)?)?));
        Self::new(name, description, params.into(), Box::new(run), |_| bail!("a reading tool has no changes"))
    }

    /// A tool that proposes changes, each a line on a card. The gate decides what becomes of them.
    pub fn changing<A: DeserializeOwned, C: Change>(
        name: &str,
        description: &str,
        params: impl Into<Vec<Param>>,
        propose: impl Fn(&Ask, A) -> Result<Vec<C>> + Send + Sync + 'static,
    ) -> Self {
        let run = move |ask: &Ask, arguments| {
            let changes = propose(ask, typed(arguments)?)?;
            Ok(Outcome::Propose(changes.into_iter().map(|change| Box::new(change) as _).collect()))
        };
        Self::new(name, description, params.into(), Box::new(run), |stored| Ok(Box::new(C::deserialize(stored)?)))
    }

    fn new(name: &str, description: &str, params: Vec<Param>, run: Box<Run>, decode: Decode) -> Self {
        let arguments = Arguments::Params(params);
        Self { name: name.into(), description: description.into(), arguments, run, decode, is_slow: false }
    }

    /// A kind of change that only code proposes. No model is told of it, or can call it.
    pub fn unlisted<C: Change>(name: &str) -> Self {
        Self::changing::<Value, C>(name, "", [], |_, _| bail!(Problem::new("There is no such tool.")))
    }

    /// Declares the arguments by a JSON Schema instead of by [`Param`]s. The model's object is then
    /// passed through as it is, so the tool checks it.
    pub fn with_schema(self, schema: Value) -> Self {
        Self { arguments: Arguments::Schema(schema), ..self }
    }

    /// Marks a tool whose call may read a great deal, which is then made where no other chat waits for it.
    pub fn slow(self) -> Self {
        Self { is_slow: true, ..self }
    }

    pub fn is_listed(&self) -> bool {
        !self.description.is_empty()
    }

    /// The arguments as JSON Schema.
    pub fn schema(&self) -> Value {
        self.arguments.schema()
    }

    pub(crate) fn call(&self, ask: &Ask, arguments: &Value) -> Result<Outcome> {
        (self.run)(ask, self.arguments.check(arguments)?)
    }
}

fn typed<A: DeserializeOwned>(arguments: Value) -> Result<A> {
    serde_json::from_value(arguments).map_err(|error| Problem::new(format!("Wrong arguments: {error}.")).into())
}
