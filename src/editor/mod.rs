//! What the page holds, and how gestures change it. Nothing here touches the DOM.

pub mod lab;
