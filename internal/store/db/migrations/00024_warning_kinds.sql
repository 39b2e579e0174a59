-- The warning that a document names another server gets its kind. A quote within a JSON
-- string is escaped, so the text that is looked for can only be the start of such a warning.

-- +goose Up
UPDATE endpoints SET report = REPLACE(report,
    '{"location":"/servers","message":"the document now names ',
    '{"kind":"other_server","location":"/servers","message":"the document now names ');
