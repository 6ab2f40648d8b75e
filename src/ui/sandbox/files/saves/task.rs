//! What the Saves dialog has the keeper do, and what it then shows.

use yew::Callback;

use crate::{
    amqp::Name,
    keeping::{Entry, Place, Trouble},
    text::{Phrase, files},
    ui::{
        sandbox::{
            Handle,
            files::{Message, browser},
        },
        storage::keeper,
    },
};

#[derive(Clone)]
pub enum Task {
    List,
    Save { name: Name, may_replace: bool },
    Open(Place),
    Rename { old: Name, new: Name },
    Delete(Place),
    Download(Place),
}

#[derive(Clone, PartialEq)]
pub enum Question {
    Replace(Name),
    NewName(Name),
    Delete(Place),
}

#[derive(Clone)]
pub struct Done {
    /// What to tell the user, as news or as a mistake.
    pub outcome: Option<Result<Phrase, Phrase>>,
    pub question: Option<Question>,
    pub entries: Vec<Entry>,
}

impl Task {
    pub async fn run(self, handle: &Handle, send: &Callback<Message>) -> Done {
        keeper().autosave(&handle.sandbox.borrow());
        let outcome = self.attempt(handle, send).await;
        let question = match (self, &outcome) {
            (Self::Save { name, .. }, Err(Trouble::NameTaken(_))) => Some(Question::Replace(name)),
            (Self::Rename { old, .. }, Err(_)) => Some(Question::NewName(old)),
            _ => None,
        };
        keeper().flush().await;
        let outcome = outcome.unwrap_or_else(|trouble| Some(Err(files::trouble(&trouble))));
        Done { outcome, question, entries: keeper().entries().await }
    }

    async fn attempt(
        &self,
        handle: &Handle,
        send: &Callback<Message>,
    ) -> Result<Option<Result<Phrase, Phrase>>, Trouble> {
        let keeper = keeper();
        match self {
            Self::List => {}
            Self::Save { name, may_replace } => {
                let (keeps_run, saved) = (keeper.save(name.clone(), *may_replace).await?, files::saved(name));
                return Ok(Some(Ok(if keeps_run { saved } else { saved.then(files::saved_without_run()) })));
            }
            Self::Open(place) => {
                let record = keeper.read(place).await?;
                let opened = keeper.reopen(&handle.sandbox.borrow(), place, &record)?;
                send.emit(Message::Reopened(Box::new(opened)));
            }
            Self::Rename { old, new } => keeper.rename(old, new.clone()).await?,
            Self::Delete(place) => keeper.delete(place).await?,
            Self::Download(place) => {
                let record = browser::blob(&keeper.read(place).await?.text, "text/plain");
                return Ok(browser::download("amqp-lab-record.txt", &record)
                    .err()
                    .map(|_| Err(files::not_exported())));
            }
        }
        Ok(None)
    }
}
