"""ARIA roles, grouped by how the snapshot treats them."""


def _parse_roles(roles: str) -> frozenset[str]:
    return frozenset(roles.split())


# Chromium's internal roles, mapped to those of ARIA and Playwright so that `getByRole` agrees with the snapshot.
# Any other capitalised role is `generic`.
FROM_CHROMIUM = {
    "ColorWell": "textbox",
    "Date": "textbox",
    "DateTime": "textbox",
    "Iframe": "iframe",
    "IframePresentational": "iframe",
    "InputTime": "textbox",
    "LineBreak": "text",
    "ListMarker": "marker",
    "MathMLMath": "math",
    "MenuListPopup": "popup",
    "PopUpButton": "combobox",
    "RootWebArea": "document",
    "StaticText": "text",
    "SvgRoot": "img",
    "ToggleButton": "button",
    "doc-backlink": "link",
    "doc-biblioref": "link",
    "doc-glossref": "link",
    "doc-noteref": "link",
    "image": "img",
    "none": "generic",
    "sectionfooter": "generic",
    "sectionheader": "generic",
}

# Controls that have no ARIA role, and the states that identify each. `expanded` identifies a `<summary>`.
ROLELESS_CONTROL_STATES = {
    "Audio": ("audio",),
    "Canvas": ("canvas",),
    "DisclosureTriangle": (),
    "DisclosureTriangleGrouped": (),
    "Video": ("video",),
}

# The descendants of these Chromium roles are user-agent internals.
CHROMIUM_LEAVES = _parse_roles("Audio ColorWell Date DateTime InputTime LineBreak ListMarker StaticText Video")

FIELDS = _parse_roles("checkbox combobox listbox radio searchbox slider spinbutton switch textbox")
VALUE_FIELDS = _parse_roles("combobox searchbox slider spinbutton textbox")
INTERACTIVE = FIELDS | _parse_roles("button link menuitem menuitemcheckbox menuitemradio option scrollbar tab treeitem")
# A `<label>` can name these.
LABELABLE = FIELDS | _parse_roles("button meter progressbar status")
LANDMARKS = _parse_roles("banner complementary contentinfo form main navigation region search")
DIALOGS = _parse_roles("alertdialog dialog")
ROWS = _parse_roles("listitem row")
CELLS = _parse_roles("cell columnheader gridcell rowheader")
TABLES = _parse_roles("grid table treegrid")
# Their children are repetitive, so truncation keeps a sample.
COLLECTIONS = TABLES | _parse_roles("feed list listbox menu rowgroup tree")
# These get a ref even without a name, as targets for a scoped snapshot or a scroll.
CONTAINERS = LANDMARKS | DIALOGS | TABLES | _parse_roles("feed heading iframe menu tabpanel tree")
# Inline roles, whose text merges with that of their siblings.
PHRASING = _parse_roles("code deletion emphasis insertion mark strong subscript superscript time")
# These carry no information unless they have a name.
WRAPPERS = _parse_roles("caption definition document figure generic group paragraph popup rowgroup term")
