// Proposes the browser's time zone while the installation still has the default.
const select = document.querySelector("#zone");
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;

if (select.value === "UTC" && own) {
  // Browsers know some zones by an older name, which the server takes but does not list.
  if (![...select.options].some((option) => option.value === own)) select.add(new Option(own));
  select.value = own;
}
