//! The wildcard lab, as a screen that the page fetches when it is opened.

amqp_lab::lazy_screen!(amqp_lab::ui::LabScreen, amqp_lab::editor::lab::Lab);
