grant-sheet-add = adding to sheets
grant-sheet-change = changing sheets
grant-sheet-remove = deleting from sheets
sheet-at-google = { $sheet } (Google)
sheet-create = Create the sheet { $sheet }, with the columns { $columns }
sheet-add-columns = Add columns to { $sheet }: { $columns }
sheet-rename = Rename a column of { $sheet }: { $old } → { $new }
sheet-add = Add to { $sheet }: { $row }
sheet-change = Change in { $sheet }: { $row }
sheet-remove = Delete from { $sheet }: { $row }
sheet-bin = Delete the sheet { $sheet }, with { $rows ->
        [one] its one row
       *[other] its { $rows } rows
    }
sheet-blank = (empty)
sheet-gone = That sheet is no longer there.
sheet-column-gone = One of its columns is no longer there.
sheet-name-taken = Another sheet has that name now.
sheet-too-wide = A sheet can have at most { $most } columns.
sheet-chart = Send a chart of { $sheet }
sheet-export = Send { $sheet } as { $format }
sheet-rows = Rows
sheet-total = Total: { $total }
sheet-others = { $count } others
sheet-earlier = { $count } earlier
sheet-unread = Cells left out, since they are not numbers: { $count }
sheet-stale = This may be out of date, since Google was not read: { $why }
sheet-import = Import { $rows ->
        [one] one row
       *[other] { $rows } rows
    } as the sheet { $sheet }, with the columns { $columns }
sheet-before-import = A question before the import
sheet-which = Row { $row } has { $cell }, which can be read in two ways. Which is right? The rest will be read alike.
sheet-answered = Thank you. The import is on a card.
sheet-empty-file = it has no cells
sheet-ragged = row { $row } has more cells than the header; put quotes around any cell that holds the separator
sheet-long-cell = a cell in row { $row } is longer than 32,767 characters
sheet-no-header = It has no header, so the columns are numbered.
sheet-left-row = Left out row { $row }: { $text }
sheet-left-tab = Left out the tab { $tab }, which holds no table.
sheet-kept-total = Row { $row } is called a total but does not add up, so it is kept. Sums will count it.
sheet-kept-text = { $column }: cells kept as text, which sums will leave out: { $count }
sheet-read-as = { $column }: { $old } is read as { $new }
sheet-not-saved = Google has not confirmed this
sheet-refused = It was not saved: { $why }
sheet-unconfirmed = Google’s answer was lost, and the sheet does not show the change. It was not sent again, so look at the sheet and ask again if need be.
