/** Windows shows a notification only if this matches the id that the installer gave the app. */
export const APP_ID = 'app.loopscope.desktop';
