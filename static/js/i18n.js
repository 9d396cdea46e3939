// Django's catalogue, on pages that load it.

export const gettext = (text) => globalThis.django?.gettext(text) ?? text;

/** The form that `count` takes by the language's own rule. */
export const ngettext = (one, many, count) =>
  globalThis.django?.ngettext(one, many, count) ?? (count === 1 ? one : many);

/** Fills each `%(name)s` of a translated text. */
export const interpolate = (text, values) =>
  text.replace(/%\((\w+)\)s/g, (_, name) => String(values[name]));
