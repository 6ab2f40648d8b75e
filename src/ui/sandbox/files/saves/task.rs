//! What the Saves dialog has the save store do, and what it then shows.

use yew::Callback;

use crate::{
    amqp::Name,
    saving::{RecordKey, SaveEntry, SaveError},
    text::{Phrase, files},
    ui::{
        download,
        sandbox::{Handle, files::Message},
        storage::save_store,
    },
};

#[derive(Clone)]
pub enum Task {
    List,
    Save { name: Name, may_replace: bool },
    Open(RecordKey),
    Rename { old: Name, new: Name },
    Delete(RecordKey),
    Download(RecordKey),
}

#[derive(Clone, PartialEq)]
pub enum Question {
    Replace(Name),
    NewName(Name),
    Delete(RecordKey),
}

#[derive(Clone)]
pub struct Done {
    /// What to tell the user, as news or as a mistake.
    pub outcome: Option<Result<Phrase, Phrase>>,
    pub question: Option<Question>,
    pub entries: Vec<SaveEntry>,
}

impl Task {
    pub async fn run(self, handle: &Handle, send: &Callback<Message>) -> Done {
        save_store().autosave(&handle.sandbox.borrow());
        let outcome = self.attempt(handle, send).await;
        let question = match (self, &outcome) {
            (Self::Save { name, .. }, Err(SaveError::NameTaken(_))) => Some(Question::Replace(name)),
            (Self::Rename { old, .. }, Err(_)) => Some(Question::NewName(old)),
            _ => None,
        };
        save_store().flush().await;
        let outcome = outcome.unwrap_or_else(|save_error| Some(Err(files::save_error(&save_error))));
        Done { outcome, question, entries: save_store().entries().await }
    }

    async fn attempt(
        &self,
        handle: &Handle,
        send: &Callback<Message>,
    ) -> Result<Option<Result<Phrase, Phrase>>, SaveError> {
        let save_store = save_store();
        match self {
            Self::List => {}
            Self::Save { name, may_replace } => {
                let keeps_run = save_store.save(name.clone(), *may_replace).await?;
                let saved = files::saved(name);
                return Ok(Some(Ok(if keeps_run { saved } else { saved.then(files::saved_without_run()) })));
            }
            Self::Open(place) => {
                let record = save_store.read(place).await?;
                let opened = save_store.reopen(&handle.sandbox.borrow(), place, &record)?;
                send.emit(Message::Reopened(Box::new(opened)));
            }
            Self::Rename { old, new } => save_store.rename(old, new.clone()).await?,
            Self::Delete(place) => save_store.delete(place).await?,
            Self::Download(place) => {
                let record = download::blob(&save_store.read(place).await?.text, "text/plain");
                let failure = download::save("amqp-lab-record.txt", &record).err();
                return Ok(failure.map(|_| Err(files::not_exported())));
            }
        }
        Ok(None)
    }
}
