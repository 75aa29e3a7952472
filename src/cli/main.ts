#!/usr/bin/env node
import '../pool/open-ahead.js';

await import('./run.js');
