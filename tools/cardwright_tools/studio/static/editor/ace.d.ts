/** index.html loads it from the package django-ace. */
declare const ace: typeof import("ace-builds");
