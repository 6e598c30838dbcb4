"use strict";

// A click on a heading sorts by it, and another reverses that. Rows without a value stay last.
function sortBy(heading) {
    const column = heading.cellIndex;
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const body = heading.closest("table").tBodies[0];
    const value = (row) => parseFloat(row.cells[column]?.dataset.key);
    const text = (row) => row.cells[column].textContent;
    const byText = (a, b) => sign * text(a).localeCompare(text(b));
    const byValue = (a, b) => isNaN(value(a)) - isNaN(value(b)) || sign * (value(a) - value(b)) || 0;
    body.append(...[...body.rows].sort(heading.classList.contains("words") ? byText : byValue));
    for (const other of heading.parentElement.cells) {
        other.removeAttribute("aria-sort");
    }
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

for (const heading of document.querySelectorAll("thead th")) {
    heading.addEventListener("click", () => sortBy(heading));
}
