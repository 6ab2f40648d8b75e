//! The sandbox, as a screen that the page fetches when it is opened.

amqp_lab::lazy_screen!(amqp_lab::ui::SandboxScreen, amqp_lab::editor::sandbox::Sandbox);
