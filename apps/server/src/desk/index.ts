export { CurrentStaff, type SignedIn } from './access/credentials.js';
export { AskToSignIn } from './access/sign-in-page.js';
export { asOption, Input, Select } from './forms.js';
export { Csrf, DeskPage } from './staff-pages/desk-page.js';
