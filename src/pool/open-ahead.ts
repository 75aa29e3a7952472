// Importing this starts to open the database that a pool will need, while the rest of a command's code still loads.
import { Database } from '../store/database.js';

Database.openAhead();
